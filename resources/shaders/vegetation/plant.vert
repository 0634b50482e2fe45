// One corner of one meshlet of a plant. On the low tier it is lit here, and not for each pixel.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/shadow_caster.glsl"
#include "vegetation/atlas.glsl"
#include "vegetation/foliage.glsl"
#include "vegetation/plant_light.glsl"
#include "vegetation/plant_pose.glsl"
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
    float in_crown = in_crown_at(corner.position.y * a_pose.w);
    vec3 offset = standing_offset(corner.position, a_foot.w, a_pose);
    vec3 normal = turned(corner.normal, a_foot.w);
#ifdef SWAY
    offset = swayed(offset, corner.position.y, corner.leafy, a_foot, a_pose.w, a_lean.xyz);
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
