// Sea and sky, wherever the terrain has left the picture empty.
#include "view.glsl"
#include "layers.glsl"
#include "air.glsl"
#include "ring.glsl"
uniform mat3 u_rays;  // right, up and forward, scaled to the picture's edges
uniform float u_time;
varying vec2 v_uv;

const vec3 LAGOON = vec3(0.36, 0.72, 0.56);
const vec3 SHALLOWS = vec3(0.02, 0.44, 0.48);
const vec3 DEEPS = vec3(0.004, 0.115, 0.27);
const float CLOUD_M = 2200.0;

vec3 sky(vec3 ray) {
    float up = 1.0 - abs(ray.y);
    up *= up;
    return mix(ZENITH, horizon(ray), up * up * up);
}

void main() {
    vec3 ray = normalize(u_rays * vec3(2.0 * v_uv - 1.0, 1.0));
    bool is_sea = ray.y < 0.0;
    float steepness = max(abs(ray.y), 1e-4);
    float distance_m = (is_sea ? u_eye.y : CLOUD_M) / steepness;
    vec2 place = u_eye.xz + ray.xz * distance_m;
    vec2 cell = place / u_spacing;
    float pixel_m = distance_m * u_pixel_angle / sqrt(steepness);

    // One lookup serves as the swell below the horizon and as the clouds above it.
    vec4 broad = noise(place, is_sea ? 900.0 : 60000.0);
    vec4 ripples = noise(place * vec2(0.6, 1.0) + 14.0 * broad.xy + 0.05 * u_time, 60.0) * resolved(3.0, pixel_m);
    vec2 waves = 0.2 * ripples.zw + 0.04 * broad.zw * resolved(14.0, pixel_m) + 0.05 * broad.xy * resolved(90.0, pixel_m);
    vec3 normal = normalize(vec3(waves.x, 1.0, waves.y));
    vec3 mirrored = reflect(ray, normal);

    Relief relief = relief_at(cell);
    float depth = relief.depth * (1.0 + 0.35 * broad.x * (1.0 - relief.depth));
    vec3 water = mix(mix(LAGOON, SHALLOWS, smoothstep(0.0, 0.3, depth)), DEEPS, smoothstep(0.2, 0.95, depth));
    water *= (0.62 + 0.38 * relief.sunlight) * (1.0 + 1.2 * waves.x);
    float grazing = 1.0 - max(-dot(ray, normal), 0.0);
    float fresnel = 0.02 + 0.4 * pow(grazing, 7.0);
    water = mix(water, sky(mirrored), fresnel) + SUNLIGHT * pow(max(dot(mirrored, u_sun), 0.0), 180.0) * relief.sunlight;

    vec2 outside = max(-cell, cell - u_samples + 1.0);
    float out_m = max(max(outside.x, outside.y), 0.0) * u_spacing;
    float shoal_m = max(-surface_at(cell).above_sea, 0.0) + 0.06 * out_m + 2.0 * depth * depth + 0.16 * ripples.x;
    float surf = smoothstep(0.72, 1.0, sin(shoal_m * 19.0 + 7.0 * broad.x + 0.08 * u_time)) * smoothstep(0.85, 0.1, shoal_m);
    float foam = max(smoothstep(0.14, 0.03, shoal_m), 0.5 * surf * resolved(8.0, pixel_m)) * smoothstep(0.0, 0.2, relief.near_shore);
    water = mix(water, vec3(1.15) * (0.6 + 0.4 * relief.sunlight), 0.85 * foam);

    float cloud = smoothstep(0.03, 0.3, broad.x) * smoothstep(0.012, 0.09, steepness);
    vec3 air = mix(sky(ray), vec3(1.35, 1.25, 1.18) * (1.0 - 0.7 * max(broad.x - 0.12, 0.0)), 0.8 * cloud);
    air += SUNLIGHT * pow(max(dot(ray, u_sun), 0.0), 900.0) * 4.0;

    vec3 sea = with_ring(developed(is_sea ? hazed(water, ray, distance_m * 0.22) : air), is_sea ? place : vec2(1e7));
    gl_FragColor = vec4(sea, 0.0);
}
