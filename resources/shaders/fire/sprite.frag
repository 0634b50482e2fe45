// A tongue of flame, or a billow of smoke, which fades softly into whatever it meets. Its light is premultiplied.
#include "common/depth.glsl"
#include "fire/flames.glsl"
uniform vec3 u_sunlight;
in vec4 v_corner;
in vec4 v_noise;
flat in vec4 v_form;
flat in vec4 v_lit;
flat in vec3 v_shaded;
flat in vec3 v_glow;
out vec4 o_colour;

void main() {
    vec4 broad = texture(u_billows, v_noise.zw) - 0.5;
    vec4 fine = texture(u_billows, v_noise.xy + vec2(0.14, 0.1) * broad.wx) - 0.5;
    vec2 at = v_corner.xy;

    float up = 0.5 + 0.5 * at.y;
    float across = at.x + 0.9 * up * broad.w;
    float rim = min(4.0 - 4.0 * max(abs(at.x), abs(at.y)), 1.0);
    float body = (1.0 - across * across * (1.0 + 1.5 * up)) * min(5.0 * up, 1.0) - 0.8 * up;
    float heat = clamp(body + (0.9 + 1.1 * up) * (fine.w + 0.5 * broad.x) - v_form.w, 0.0, 1.0) * rim;
    vec3 light = mix(flame_light(heat * v_form.z), v_lit.rgb * (0.5 + 1.2 * heat), v_lit.a);
    vec4 flame = vec4(light, 0.45 + 0.12 * u_sunlight.g) * clamp(9.0 * heat - 0.4, 0.0, 1.0);

    float inside = 1.0 - dot(at, at);
    float thick = clamp((inside - 0.32 + 1.1 * fine.x + 0.5 * broad.x) / v_lit.a, 0.0, 1.0) * clamp(3.5 * inside, 0.0, 1.0);
    vec2 facing = 0.7 * at - 1.1 * fine.yz;
    vec3 colour = mix(v_shaded, v_lit.rgb, clamp(0.36 + 0.5 * fine.x + dot(facing, v_form.zw), 0.0, 1.0)) + v_glow * clamp(0.5 - 0.8 * facing.y, 0.05, 1.3);
    vec4 smoke = vec4(colour, 1.0) * thick * thick * (3.0 - 2.0 * thick);

    float clear = clamp((scene_depth_m(gl_FragCoord.xy * u_flame_params.xy) - v_corner.z) * v_corner.w, 0.0, 1.0);
    o_colour = (v_form.x > 0.5 ? flame : smoke) * v_form.y * clear;
}
