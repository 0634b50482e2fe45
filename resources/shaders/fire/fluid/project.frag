// Subtracts the pressure's gradient from the velocity.
#include "fire/fluid/fluid.glsl"
uniform sampler2D u_pressure;
in vec2 v_uv;
out vec4 o_colour;

void main() {
    vec2 ahead = vec2(texture(u_pressure, v_uv + vec2(u_fluid.w, 0.0)).x, texture(u_pressure, v_uv + vec2(0.0, u_fluid.w)).x);
    o_colour = vec4(texture(u_velocity, v_uv).xy - ahead + texture(u_pressure, v_uv).x, 0.0, 0.0);
}
