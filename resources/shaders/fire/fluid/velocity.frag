// Advects the velocity, damps it toward the wind, and adds turbulence where the fluid is hot.
#include "fire/fluid/fluid.glsl"
#include "fire/fluid/step.glsl"
in vec2 v_uv;
out vec4 o_colour;

const float DAMPING_S = 1.2;
const float TURBULENCE_M_S2 = 34.0;

void main() {
    vec2 from = backtrace(v_uv, wind_at(v_uv) + texture(u_velocity, v_uv + u_step.xy).xy);
    vec2 velocity = texture(u_velocity, from).xy * within_fluid(from) * exp(-u_step.z / DAMPING_S);
    vec2 position = u_fluid.xy + u_fluid.z * v_uv;
    vec2 turbulence = texture(u_noise, (position + vec2(2.1, -1.3) * u_step.w) / 110.0).zw - 0.5;
    o_colour = vec4(velocity + TURBULENCE_M_S2 * u_step.z * turbulence * texture(u_fields, from).y, 0.0, 0.0);
}
