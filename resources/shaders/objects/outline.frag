// A line just outside the selection's mask.
#include "objects/highlight.glsl"
uniform sampler2D u_selection_mask;
uniform vec2 u_pixel;  // in clip space, which is twice as wide as a texture
in vec2 v_uv;
out vec4 o_colour;

float mask(float right, float up) { return texture(u_selection_mask, v_uv + 0.7 * u_pixel * vec2(right, up)).r; }

void main() {
    float around = mask(-1.0, -1.0) + mask(1.0, -1.0) + mask(-1.0, 1.0) + mask(1.0, 1.0);
    o_colour = vec4(mix(SELECTED, vec3(1.0), 0.25), min(2.0 * around, 1.0) * (1.0 - mask(0.0, 0.0)));
}
