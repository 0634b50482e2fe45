// A plant in its own materials. As the flames pass, its foliage withers, flares and is eaten away, and its wood turns black.
#include "common/noise.glsl"
#include "models/spots.glsl"
#include "vegetation/plant_light.glsl"
#ifdef MASK
#include "models/holes.glsl"
#else
#include "models/material.glsl"
in vec3 v_ray;
in vec3 v_exposure;
#endif
flat in vec3 v_plant;
#ifdef FIRE
in vec4 v_within;
#endif
out vec4 o_colour;

const float SWAY_M = 0.45;  // a plant casts its shadow from where it is at rest
const float MIN_FOLIAGE_ROUGHNESS = 0.8;  // its bent normals would turn a whole crown to the highlight
const vec3 WITHERED = vec3(0.75, 0.36, 0.12);

void main() {
    float leafy = v_plant.x;
    float heat = 0.0;
    bool is_gone = false;
#ifdef FIRE
    float scorch = scorch_of(v_plant.z, v_within.w);
    vec4 grain = noise(spot_on_box(v_within.xyz), 22.0);
    float when = clamp(0.5 + 0.45 * grain.z + 1.1 * grain.x, 0.15, 0.9);
    is_gone = leafy > 0.5 && scorch > when;
    float flicker = noise(v_within.xz + vec2(0.0, v_within.y - 2.0 * CLOCK_S), 30.0).y;
    heat = mix(0.2 + max(grain.w, 0.0), 0.62 + 0.9 * flicker, leafy) * flare_heat(scorch, when);
#endif
#ifdef MASK
    o_colour = vec4(1.0);
    if (is_gone || is_hole(base_colour().a)) discard;
#else
    MaterialPoint material = material_at(v_ray);
#ifdef FIRE
    material.point.albedo *= mix(vec3(1.0), WITHERED, min(8.0 * scorch, 1.0));
    blacken(material, 1.2 * CHARCOAL, char_share(scorch));
#endif
    ShadingPoint point = material.point;
    point.normal = unit_or(point.normal + vec3(0.0, v_plant.y, 0.0), point.normal);
    point.roughness = max(point.roughness, MIN_FOLIAGE_ROUGHNESS * leafy);
    point.self_shadow_m = SWAY_M;
    vec3 light = plant_light(point, v_exposure * vec3(1.0, 1.0, point.occlusion), heat);
    o_colour = vec4(finish(light + material.emission, point.position), heat);
    if (is_gone || material.is_hole) discard;
#endif
}
