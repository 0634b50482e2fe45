// The velocity is carried along itself, eased toward the wind, and churned where it is hot.
#include "fluid.glsl"
#include "fluid_step.glsl"
uniform vec4 u_winds_north;  // at the west corner, and the east
uniform vec4 u_winds_south;
uniform float u_fresh;
varying vec2 v_uv;

const float GROUND_SHARE = 0.4;  // of the wind
const float EASING_S = 1.2;
const float CHURN_M_S2 = 34.0;

void main() {
    vec4 winds = mix(u_winds_north, u_winds_south, v_uv.y);
    vec2 wind = GROUND_SHARE * mix(winds.xy, winds.zw, v_uv.x);
    vec2 from = carried_from(v_uv, texture2D(u_velocity, v_uv + u_step.xy).xy);
    vec2 velocity = mix(wind, texture2D(u_velocity, from).xy, within_fluid(from) * (1.0 - u_fresh) * exp(-u_step.z / EASING_S));
    vec2 place = u_fluid.xy + u_fluid.z * v_uv;
    vec2 churn = texture2D(u_noise, (place + vec2(2.1, -1.3) * u_step.w) / 110.0).zw - 0.5;
    gl_FragColor = vec4(velocity + CHURN_M_S2 * u_step.z * churn * texture2D(u_fields, from).y, 0.0, 0.0);
}
