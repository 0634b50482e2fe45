// Lit ground, its fire and its overlays. Alpha carries how much the pixel glows.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/shading.glsl"
#include "common/noise.glsl"
#include "terrain/ground_noise.glsl"
#include "terrain/ground_textures.glsl"
#include "fire/burning_ground.glsl"
#include "overlays/streaming.glsl"
#include "overlays/contours.glsl"
#include "overlays/brush_ring.glsl"
#include "overlays/grid.glsl"
#include "overlays/tint.glsl"
uniform vec4 u_layer_overlays;  // material, flammability, arrival, tint
in vec3 v_position;
in float v_wall;
#ifdef STREAM_OVERLAYS
in float v_level;
#endif
out vec4 o_colour;

const vec3 CHAR = vec3(0.022, 0.019, 0.018);
const vec3 ASH = vec3(0.075, 0.068, 0.064);
const vec3 SOIL = vec3(0.13, 0.085, 0.055);
const vec3 LITTER = vec3(0.17, 0.135, 0.06);
const vec3 OVERLAY_SUN = vec3(-0.877, 0.358, 0.319);

void main() {
    float distance_m = length(sight(v_position - EYE));
    float pixel_m = distance_m * PIXEL_ANGLE;
    vec2 cell = v_position.xz / u_spacing;
    Surface surface = surface_at(cell);
    Relief relief = relief_at(cell);

    // Noise that is laid from above would streak down a cliff, so there it gives way to strata.
    float level_ground = smoothstep(0.55, 0.8, surface.normal.y);
    bool is_cliff = level_ground < 0.5;
    vec4 broad = broad_noise(v_position.xz);
    vec2 on_strata = vec2(0.23 * v_position.x + 0.14 * v_position.z, 0.87 * v_position.y + 6.7 * broad.x);
    vec4 fine = fine_noise(is_cliff ? on_strata : v_position.xz, is_cliff ? vec4(0.0) : broad);
    fine *= min(abs(4.0 * level_ground - 2.0), 1.0) * detail_fade(is_cliff ? 9.0 : 3.0, pixel_m);
#if defined(SIMPLE_GROUND) || defined(FAR_ONLY)
    vec4 sparks = vec4(0.0);
#else
    vec4 sparks = spark_noise(v_position.xz) * detail_fade(1.2, pixel_m) * level_ground * detail_at(cell);
#endif
#ifdef LOW_TIER
    vec4 crowns = 0.7 * fine.wxyz + 0.6 * broad.xywz;
#else
    vec4 crowns = noise(v_position.zx, 150.0) * detail_fade(7.0, pixel_m);
#endif

    vec2 ragged = cell + edge_jitter(fine, sparks);
    Ground ground = ground_at(ragged);
    GroundBlend look = ground_look(v_position, surface.normal, ragged, to_linear(ground.colour), pixel_m);

    // Fuel that burns long is bushes and trees. From afar it is drawn in clumps, and up close as the floor of a wood.
    float afar = smoothstep(60.0, 320.0, distance_m);
    float raised = look.height - 0.5;
    crowns *= ground.wooded * afar;
    vec4 beds = fine * (is_cliff ? mix(0.4 - 0.4 * look.own, 1.0, afar) : 0.0);
    vec3 litter = LITTER * clamp(0.55 + 1.6 * fine.y + 1.2 * raised, 0.0, 1.0);
    vec3 albedo = mix(look.albedo, 0.6 * look.albedo + litter, ground.wooded * (1.0 - afar) * (1.0 - look.own) * min(2.0 * relief.cover, 1.0));
    albedo *= 1.0 + 0.5 * broad.x + 0.4 * fine.x + 0.16 * fine.z + 0.16 * sparks.x + 1.5 * crowns.z + 0.7 * beds.x + 0.2 * beds.z;
    albedo *= 1.0 + vec3(0.3, 0.0, -0.26) * (broad.y + 0.5 * fine.y);
    float dry_shore = smoothstep(0.0, 0.35, surface.above_sea);
    albedo *= mix(vec3(0.55, 0.68, 0.8), vec3(1.0), surface.flammability) * (0.68 + 0.32 * dry_shore);  // damp
    float roughness = look.roughness * mix(0.6, 1.0, min(surface.flammability, dry_shore));
    vec2 bumps = 0.22 * fine.xy + 1.3 * crowns.zw + 0.25 * surface.normal.xz;
    vec3 slope = look.slope - surface.normal * dot(look.slope, surface.normal);
    vec3 normal = normalize(surface.normal + slope + vec3(bumps.x, 0.6 * beds.w, bumps.y));

    vec3 glow = vec3(0.0);
    float heat = 0.0;
#ifdef FIRE
    Arrival arrival = arrival_at(ragged);
#ifdef LAYER_OVERLAYS
    Arrival change = arrival;  // a tint takes over the arrival's texture
    arrival.reached *= 1.0 - u_layer_overlays.w;
#endif
    float flicker = noise(v_position.xz + vec2(0.31, 0.23) * PLAYHEAD_S, 90.0).w * detail_fade(4.0, pixel_m);
    float coals = 0.5 * sparks.z + 0.45 * fine.w + 0.35 * fine.y + 0.3 * broad.z - 0.7 * raised - 0.17 * detail_fade(0.22, pixel_m);  // they lie in the texture's hollows
    Burning fire = burning(arrival, ground.burn_s, coals, flicker, distance_m);
    albedo = mix(albedo, mix(CHAR, ASH, clamp(0.25 + 1.8 * broad.y + 1.2 * fine.y + 1.5 * raised, 0.0, 1.0)), fire.charred);
    roughness = mix(roughness, 1.0, fire.charred);
    albedo *= 1.0 - 0.45 * fire.firelight;
    heat = fire.heat;
    glow = flame_colour(heat) + albedo * vec3(1.6, 0.45, 0.03) * fire.firelight;
#endif

    ShadingPoint point = shading_point(v_position, normal, albedo);
    point.roughness = roughness;
    point.occlusion = 0.25 + 1.2 * relief.openness;
    point.sunlight = relief.sunlight;
    point.ground_shadow = ground_shadow_at(v_position.xz, relief.cover);
    point.face_normal = vec3(0.0);
#ifndef FIRE
    point.firelit = false;
#endif
    float wall = step(0.01, v_wall);
    vec3 strata = SOIL * (1.0 + (abs(fract(0.143 * v_position.y + 1.4 * broad.x) - 0.5) - 0.25) * detail_fade(7.0, pixel_m)) * (1.6 * u_skylight.g + 0.28 * u_sunlight);
    vec3 finished = finish(mix(shade(point) + glow, strata, wall), v_position);

    // Overlays keep the shape of the ground but not its shadows, so that a colour can be read off the legend.
    vec3 colour = to_display(finished);
    float hillshade = mix(0.72 + 0.6 * dot(surface.normal, OVERLAY_SUN), 0.3, wall);
#ifdef LAYER_OVERLAYS
    vec3 shown = (1.0 - smoothstep(0.3, 0.7, heat)) * u_layer_overlays.xyz;
    colour = mix(colour, ground.colour * hillshade, shown.x);
    colour = mix(colour, ramp(FLAMMABILITY_RAMP, surface.flammability) * hillshade, 0.72 * shown.y);
    colour = mix(colour, with_contours(colour, arrival_at(cell), hillshade, fire.charred), shown.z * (1.0 - wall));
    vec3 changed = mix(vec3(0.6 * dot(colour, vec3(0.3, 0.6, 0.1))), tint_colour(change.time) * hillshade, smoothstep(0.4, 0.6, change.reached));
    colour = mix(colour, changed, u_layer_overlays.w * (1.0 - wall));
#endif
#ifdef STREAM_OVERLAYS
    float level = floor(v_level + 0.001);
    vec3 level_colour = mix(swatch(LEVEL_RAMP, level), swatch(LEVEL_RAMP, min(level + 1.0, 6.0)), v_level - level);
    colour = mix(colour, level_colour * hillshade, 0.8 * u_stream_overlays.w);
#endif
    colour = with_grid(colour, v_position.xz, 1.0 - wall);
    colour = with_brush_ring(with_streaming(colour, v_position.xz), v_position.xz);
    o_colour = vec4(overlaid(finished, colour), heat * (1.0 - wall));
    if (surface.above_sea < 0.0) discard;
}
