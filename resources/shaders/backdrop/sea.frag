// The sea: its colour by depth, caustics on the bed, reflections of the sky and sun, and foam at the shore.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/lighting.glsl"
#include "common/noise.glsl"
#include "backdrop/water.glsl"
#include "backdrop/waves.glsl"
#include "overlays/brush_ring.glsl"
#include "overlays/grid.glsl"
#include "overlays/streaming.glsl"
in vec3 v_position;
out vec4 o_colour;

void main() {
    vec3 ray = sight(v_position - EYE);
    float distance_m = length(ray);
    ray /= distance_m;
    vec2 position = v_position.xz;
    vec2 cell = position / u_spacing;
    float pixel_m = distance_m * PIXEL_ANGLE * inversesqrt(max(-ray.y, 1e-4));
    Relief relief = relief_at(cell);

    vec4 broad = noise(position, 900.0);
    vec4 ripples = noise(position * vec2(0.6, 1.0) + 14.0 * broad.xy + 0.5 * CLOCK_S, 46.0) * detail_fade(2.4, pixel_m);
    vec4 slopes = wave_heights(relief.depth, 1.6 * pixel_m) * WAVE_NUMBER * cos(wave_phases(position) + 9.0 * broad.xyyx);
    vec2 tilt = -vec2(dot(slopes, WAVE_EAST), dot(slopes, WAVE_SOUTH)) + 0.17 * ripples.zw;
    tilt += 0.04 * broad.zw * detail_fade(14.0, pixel_m) + 0.04 * broad.xy * detail_fade(34.0, pixel_m);
    vec3 normal = normalize(vec3(tilt.x, 1.0, tilt.y));
    vec3 mirrored = reflect(ray, normal);

    float depth = relief.depth * (1.0 + 0.35 * broad.x * (1.0 - relief.depth));
    vec2 outside = max(-cell, cell - u_samples + 1.0);
    float shoal_m = max(-surface_at(cell).above_sea, 0.0) + 0.06 * u_spacing * max(max(outside.x, outside.y), 0.0);
    shoal_m += 3.0 * depth * depth + 0.16 * ripples.x;

    // Caustics are the thin lines along which two drifting fields agree.
    vec4 glints = noise(position.yx + 1.5 * ripples.xy - 0.35 * CLOCK_S, 34.0);
    float caustics = clamp(1.0 - 13.0 * abs(glints.z - 0.6 * ripples.w), 0.0, 1.0) * detail_fade(0.9, pixel_m);
    vec3 water = mix(SHORE_BED, water_colour(depth), smoothstep(0.0, 0.7, shoal_m));
    vec3 light = light_in_water(relief.sunlight);
    water *= light * (1.0 + 1.1 * tilt.x + 0.55 * caustics * caustics * fade_out(0.08, 0.42, depth) * relief.sunlight);
    water = mix(water, sky(mirrored), fresnel(-dot(ray, normal)));
    water += u_sunlight * pow(max(dot(mirrored, u_sun), 0.0), 700.0) * 1.5 * relief.sunlight;

    float surf = smoothstep(0.72, 1.0, sin(shoal_m * 17.0 + 7.0 * broad.x + 1.1 * CLOCK_S)) * fade_out(0.1, 0.85, shoal_m);
    float lace = 1.0 + 2.6 * glints.w * detail_fade(1.2, pixel_m);
    float foam = clamp(lace * max(fade_out(0.03, 0.14, shoal_m), 0.5 * surf * detail_fade(8.0, pixel_m)), 0.0, 1.0);
    water = mix(water, 1.15 * light, 0.85 * foam * smoothstep(0.36, 0.56, relief.openness));

    vec3 finished = finish_without_haze(add_haze(water, ray, SEA_HAZE * distance_m));
    vec3 colour = with_grid(to_display(finished), position, 0.6);
    o_colour = vec4(overlaid(finished, with_brush_ring(with_streaming(colour, position), position)), 0.0);
}
