// Sunlight, the sky's colour and haze.
#include "common/view.glsl"
#include "common/colour.glsl"
uniform vec3 u_sun;
uniform vec3 u_sunlight;
uniform vec3 u_skylight;
uniform vec3 u_zenith;
uniform vec3 u_horizon;
uniform vec3 u_sunglow;

vec3 horizon(vec3 ray) {
    float toward_sun = 0.5 + 0.5 * dot(ray, u_sun);
    return mix(u_horizon, u_sunglow, toward_sun * toward_sun * toward_sun);
}

vec3 sky(vec3 ray) {
    float low = 1.0 - abs(ray.y);
    low *= low;
    return mix(u_zenith, horizon(ray), low * low * low);
}

// The share of a surface's light that gets through this much air.
float transmittance(float distance_m) {
    float depth = distance_m / HAZE_M;
    return 1.0 / (1.0 + 0.1 * depth + 0.3 * depth * depth);
}

vec3 add_haze(vec3 light, vec3 ray, float distance_m) { return mix(horizon(ray), light, transmittance(distance_m)); }

// What to write to the world's picture for the light that leaves a position: hazed, and on the low tier tone-mapped.
vec3 finish(vec3 light, vec3 position) {
    vec3 ray = sight(position - EYE);
    float distance_m = length(ray);
    return finish_without_haze(add_haze(light, ray / distance_m, distance_m));
}
