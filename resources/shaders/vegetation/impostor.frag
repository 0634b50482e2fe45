// A plant's impostor, lit from its baked normals so that it matches the mesh at any time of day.
#include "common/view.glsl"
#include "vegetation/plant_light.glsl"
uniform sampler2D u_impostor_colours;
uniform sampler2D u_impostor_normals;
in vec4 v_uv;
#ifdef LOW_TIER
flat in vec3 v_sun;
in vec3 v_direct;
in vec3 v_ambient;
flat in vec4 v_haze;
#else
in vec4 v_position;  // and the plant's radius
flat in vec4 v_axes;      // x and z of the impostor's right, and of its front
flat in vec3 v_tint;
in vec3 v_exposure;
#endif
#ifdef FIRE
in float v_trunk;
#endif
out vec4 o_colour;

void main() {
    vec4 paint = texture(u_impostor_colours, v_uv.xy);
    vec4 surface = texture(u_impostor_normals, v_uv.xy) / max(paint.a, 0.01);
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
#if defined(SHADOW)
    o_colour = vec4(1.0);
#elif defined(LOW_TIER)
    vec3 light = v_direct * diffuse_share(dot(normal, v_sun), 1.0) + v_ambient * (0.72 + 0.28 * normal.y);
    o_colour = vec4(tone_map((albedo * light + FLARE * heat * heat) * v_haze.a + v_haze.rgb), heat);
#else
    normal.xz = mat2(v_axes) * normal.xz;
    ShadingPoint point = shading_point(v_position.xyz, normal, albedo * v_tint);
    point.face_normal = vec3(0.0);
    point.self_shadow_m = 0.8 * v_position.w;
    o_colour = plant_colour(point, v_exposure, heat);
#endif
    if (solid < 0.38) discard;
}
