// One corner of one meshlet of a plant. On the low tier it is lit here, and not for each pixel.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/shadow_caster.glsl"
#include "vegetation/atlas.glsl"
#include "vegetation/foliage.glsl"
#include "vegetation/plant_light.glsl"
in float a_corner;
in vec4 a_foot;  // x, y, z, turn
in vec4 a_pose;  // the ground's rise to the east and the south, meshlet, scale
#ifdef SWAY
in vec4 a_lean;  // how far the wind moves the top, east and south; the prototype's height
#endif
out vec4 v_colour;  // finished on the low tier, and otherwise the albedo; the heat
#ifndef LOW_TIER
out vec3 v_ray;
out vec3 v_normal;
out vec3 v_exposure;
#endif
#ifdef FIRE
out float v_left;  // below 0 where a leaf has burnt away
#endif

void main() {
    Corner corner = corner_of(a_pose.z, a_corner);
    mat2 turn = mat2(cos(a_foot.w), sin(a_foot.w), -sin(a_foot.w), cos(a_foot.w));
    vec3 offset = corner.position * a_pose.w;
    vec3 normal = corner.normal;
    offset.xz = turn * offset.xz;
    normal.xz = turn * normal.xz;
    float in_crown = clamp((offset.y - 1.5) / 4.5, 0.0, 1.0);
    offset.y += (1.0 - in_crown) * dot(offset.xz, a_pose.xy);  // what is low follows the slope, and a crown stays level
#ifdef SWAY
    float share = max(corner.position.y / a_lean.z, 0.0);
    float phase = CLOCK_S * (1.0 + 1.8 * inversesqrt(a_lean.z)) - 0.12 * dot(a_foot.xz + offset.xz, normalize(a_lean.xy + 1e-5));
    float gust = 0.9 + 0.6 * sin(phase + 0.2 * a_foot.w) + 0.25 * corner.leafy * sin(3.1 * phase + 2.0 * offset.x + offset.y);
    vec2 lean = a_lean.xy * gust * share * share;
#ifdef FIRE
    float shiver = 0.07 * sqrt(a_lean.z) * corner.leafy * share * min(2.5 * glow_at(a_foot.xz), 1.0);
    offset += shiver * sin(vec3(17.0, 13.0, 21.0) * CLOCK_S + 5.0 * offset.yzx + a_foot.w);
#endif
    offset.xz += lean * a_pose.w * inversesqrt(1.0 + 2.0 * dot(lean, lean) / (a_lean.z * a_lean.z));
#endif

    vec2 cell = a_foot.xz / u_spacing;
    Relief relief = relief_at(cell);
    vec3 albedo = to_linear(corner.colour) * tint_of(a_foot.w);
    float heat = 0.0;
#ifdef FIRE
    float scorch = scorch_of(climbed_m(cell, corner.combustibility), corner.position.y * a_pose.w);
    float when = 0.1 + 0.8 * fract(0.618 * (floor((a_corner + 0.5) / 3.0) + 7.0 * a_pose.z));
    heat = (0.25 + 0.75 * corner.leafy) * flare_heat(scorch, when);
    albedo = mix(albedo, CHARCOAL, char_share(scorch));
    v_left = mix(1.0, when - scorch, corner.leafy);
#endif

    vec3 position = a_foot.xyz + offset;
    vec3 exposure = plant_exposure(a_foot.xz, relief, in_crown);
#ifdef LOW_TIER
    v_colour = plant_colour(shading_point(position, normal, albedo), exposure, heat);
#else
    v_colour = vec4(albedo, heat);
    v_ray = position - EYE;
    v_normal = normal;
    v_exposure = exposure;
#endif
#ifdef SHADOW
    gl_Position = shadow_clip(position, offset.y);
#else
    gl_Position = project(position);
#endif
}
