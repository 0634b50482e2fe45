// An ember's glow, which only adds light, and which the scene's depth can hide.
#include "common/depth.glsl"
#include "fire/flames.glsl"
in vec4 v_corner;
out vec4 o_colour;

void main() {
    float bright = v_corner.w * max(1.0 - dot(v_corner.xy, v_corner.xy), 0.0) * step(v_corner.z, scene_depth_m(gl_FragCoord.xy * u_flame_params.xy));
    o_colour = vec4(vec3(5.0, 0.9, 0.03) * bright, bright);
}
