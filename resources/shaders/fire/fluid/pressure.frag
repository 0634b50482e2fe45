// One Jacobi sweep toward the pressure, with Chebyshev acceleration. The rim is open, with no pressure.
// A texel holds the pressure, its value one sweep before, and the divergence.
#include "fire/fluid/fluid.glsl"
uniform sampler2D u_pressure;
uniform vec2 u_weights;  // damping, and over-relaxation
uniform vec3 u_level;    // a texel's width; how many of the velocity's that is; whether a coarser level has gone before
in vec2 v_uv;
out vec4 o_colour;

void main() {
    vec3 apart = vec3(u_level.x, 0.0, -u_level.x);
    vec3 here = texture(u_pressure, v_uv).xyz;
    float around = texture(u_pressure, v_uv + apart.xy).x + texture(u_pressure, v_uv + apart.zy).x;
    around += texture(u_pressure, v_uv + apart.yx).x + texture(u_pressure, v_uv + apart.yz).x;
#ifdef FIRST
    vec3 side = vec3(0.5 * (u_level.x - u_fluid.w), 0.0, -0.5 * (u_level.x + u_fluid.w));
    float outflow = texture(u_velocity, v_uv + side.xy).x - texture(u_velocity, v_uv + side.zy).x;
    outflow += texture(u_velocity, v_uv + side.yx).y - texture(u_velocity, v_uv + side.yz).y;
    here = vec3(u_level.z * here.xx, u_level.y * outflow);
    around *= u_level.z;
#endif
    float pressure = mix(here.y, mix(here.x, 0.25 * (around - here.z), u_weights.x), u_weights.y);
    bool on_rim = max(abs(v_uv.x - 0.5), abs(v_uv.y - 0.5)) > 0.5 - u_level.x;
    o_colour = vec4(on_rim ? 0.0 : pressure, here.x, here.z, 0.0);
}
