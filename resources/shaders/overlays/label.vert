// One text from the labels' atlas, at a fixed size on the screen, standing above a position on the ground.
#include "common/view.glsl"
#include "terrain/layers.glsl"
in vec2 a_corner;
in vec4 a_place;  // x, the height above the ground, and z; which line of the sheet
in float a_raised_px;
uniform vec2 u_pixel;    // one pixel, in clip space
uniform vec3 u_label_atlas;    // a line's width and height in pixels, and how many lines there are
out vec2 v_uv;

void main() {
    vec4 foot = project(a_place.xyz + vec3(0.0, max(height_at(a_place.xz / u_spacing), 0.0), 0.0));
    vec2 middle = floor((foot.xy / foot.w + 1.0) / u_pixel) + vec2(0.0, 0.5 * u_label_atlas.y + 2.0 + a_raised_px);
    v_uv = vec2(0.5 + 0.5 * a_corner.x, (a_place.w + 0.5 - 0.5 * a_corner.y) / u_label_atlas.z);
    gl_Position = step(0.3, foot.w) * vec4((middle + 0.5 * a_corner * u_label_atlas.xy) * u_pixel - 1.0, 0.0, 1.0);
}
