// A square of fixed size on the screen, standing on an ignition, a drop of water or a marker.
#include "common/view.glsl"
in vec2 a_corner;
in vec4 a_pin;  // from the eye; 1 if selected, plus 2 for a flag
in vec3 a_fill;
uniform vec2 u_pixel;  // one pixel, in clip space
out vec2 v_pixel;
out float v_selected;
out float v_flag;
out vec3 v_fill;

void main() {
    v_pixel = 20.0 * a_corner + vec2(0.0, 17.0);
    v_flag = step(1.5, a_pin.w);
    v_selected = a_pin.w - 2.0 * v_flag;
    v_fill = a_fill;
    vec4 tip = project(a_pin.xyz + EYE);
    gl_Position = vec4(tip.xy + v_pixel * u_pixel * tip.w, 0.0, tip.w);
}
