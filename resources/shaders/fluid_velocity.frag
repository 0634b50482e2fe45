// The velocity is carried along itself, eased toward the wind, and churned where it is hot.
#include "fluid.glsl"
#include "fluid_step.glsl"
varying vec2 v_uv;

const float EASING_S = 1.2;
const float CHURN_M_S2 = 34.0;

void main() {
    vec2 from = carried_from(v_uv, wind_at(v_uv) + texture2D(u_velocity, v_uv + u_step.xy).xy);
    vec2 velocity = texture2D(u_velocity, from).xy * within_fluid(from) * exp(-u_step.z / EASING_S);
    vec2 place = u_fluid.xy + u_fluid.z * v_uv;
    vec2 churn = texture2D(u_noise, (place + vec2(2.1, -1.3) * u_step.w) / 110.0).zw - 0.5;
    gl_FragColor = vec4(velocity + CHURN_M_S2 * u_step.z * churn * texture2D(u_fields, from).y, 0.0, 0.0);
}
