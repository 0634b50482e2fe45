// A line with a dark edge, or a soft glow. With IN_WORLD it goes into the world's picture.
#include "common/colour.glsl"
in vec4 v_pixel;
in vec4 v_colour;
in float v_edge;
out vec4 o_colour;

void main() {
    float outside = length(vec2(v_pixel.x - clamp(v_pixel.x, 0.0, v_pixel.z), v_pixel.y)) - v_pixel.w;
    float body = clamp(0.5 - outside, 0.0, 1.0);
    float core = clamp(-outside / v_pixel.w, 0.0, 1.0);
    vec4 edged = vec4(mix(vec3(0.05, 0.06, 0.09), v_colour.rgb, body), max(body, 0.55 * clamp(0.5 + v_edge - outside, 0.0, 1.0)));
    vec4 soft = vec4(mix(v_colour.rgb, vec3(1.0, 0.97, 0.8), core * core), min(2.2 * core, 1.0));
    o_colour = (v_edge < 0.0 ? soft : edged) * vec4(1.0, 1.0, 1.0, v_colour.a);
#ifdef IN_WORLD
    o_colour.rgb = from_display(o_colour.rgb);
#endif
}
