// Subtracts the pressure's gradient from the velocity.
#include "fire/fluid/fluid.glsl"
uniform sampler2D u_pressure;
varying vec2 v_uv;

void main() {
    vec2 ahead = vec2(texture2D(u_pressure, v_uv + vec2(u_fluid.w, 0.0)).x, texture2D(u_pressure, v_uv + vec2(0.0, u_fluid.w)).x);
    gl_FragColor = vec4(texture2D(u_velocity, v_uv).xy - ahead + texture2D(u_pressure, v_uv).x, 0.0, 0.0);
}
