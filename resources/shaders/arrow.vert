// A strip that lies on the ground along the wind.
#include "view.glsl"
#include "layers.glsl"
attribute vec2 a_corner;  // along and across, -1 to 1
attribute vec4 a_arrow;   // column, row, wind east, wind south
uniform float u_pitch;    // samples between arrows
uniform float u_wind_scale;
varying vec2 v_corner;
varying float v_strength;

void main() {
    float speed = length(a_arrow.zw);
    vec2 along = speed > 0.05 ? a_arrow.zw / speed : vec2(1.0, 0.0);
    v_strength = speed > 0.05 ? min(speed / u_wind_scale, 1.0) : -1.0;
    v_corner = a_corner;
    float size = u_pitch * (0.24 + 0.24 * sqrt(max(v_strength, 0.0)));
    vec2 cell = a_arrow.xy + size * (a_corner.x * along + 0.5 * a_corner.y * vec2(-along.y, along.x));
    vec3 place = vec3(cell.x * u_spacing, max(height_at(cell), 0.0) + 0.04 * u_pitch * u_spacing, cell.y * u_spacing);
    gl_Position = project(mix(place, EYE, 0.02));  // nearer along the same ray, so that coarse terrain cannot hide it
}
