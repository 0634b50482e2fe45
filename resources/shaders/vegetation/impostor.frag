// A plant's impostor, lit from its baked normals so that it matches the mesh at any time of day.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "vegetation/scorch.glsl"
uniform sampler2D u_impostor_colours;
uniform sampler2D u_impostor_normals;
varying vec4 v_uv;
varying vec3 v_sun;
varying vec3 v_direct;
varying vec3 v_ambient;
varying vec4 v_haze;
#ifdef FIRE
varying float v_trunk;
#endif

void main() {
    vec4 paint = texture2D(u_impostor_colours, v_uv.xy);
    vec4 surface = texture2D(u_impostor_normals, v_uv.xy) / max(paint.a, 0.01);
    vec3 albedo = to_linear(paint.rgb / max(paint.a, 0.01));
    vec3 normal = 2.0 * surface.xyz - 1.0;
    float solid = paint.a;
    float heat = 0.0;
#ifdef FIRE
    float scorch = scorch_of(v_uv.z, v_uv.w);
    float when = 0.1 + 0.8 * fract(3.0 * normal.x + 2.0 * normal.z);
    float leafy = step(0.5, surface.w);
    heat = (0.25 + 0.75 * leafy) * flare_heat(scorch, when);
    albedo = mix(albedo, CHARCOAL, char_share(scorch));
    solid *= 1.0 - leafy * step(when, scorch) * step(1.0, abs(v_trunk));  // the picture has no trunk behind its leaves
#endif
    vec3 light = v_direct * max(0.82 * dot(normal, v_sun) + 0.12, 0.0) + v_ambient * (0.72 + 0.28 * normal.y);
    gl_FragColor = vec4(tone_map((albedo * light + FLARE * heat * heat) * v_haze.a + v_haze.rgb), heat);
    if (solid < 0.38) discard;
}
