// The colours of the sea.
const vec3 SHORE_BED = vec3(0.49, 0.6, 0.41);
const vec3 LAGOON = vec3(0.22, 0.64, 0.5);
const vec3 SHALLOWS = vec3(0.018, 0.39, 0.43);
const vec3 DEEPS = vec3(0.0052, 0.094, 0.23);
const float SEA_HAZE = 0.3;  // less than the land's, or the horizon would be lost

// `depth` is the root of the share of 40 m.
vec3 water_colour(float depth) {
    return mix(mix(LAGOON, SHALLOWS, smoothstep(0.0, 0.3, depth)), DEEPS, smoothstep(0.2, 0.95, depth));
}

vec3 light_in_water(float sunlight) {
    return 0.55 * u_skylight.g + 0.45 * u_skylight + 0.74 * u_sunlight * (0.3 + 0.7 * sunlight) * (0.03 + u_sun.y);
}

float fresnel(float facing) {
    float grazing = 1.0 - max(facing, 0.0);
    float squared = grazing * grazing;
    return 0.02 + 0.45 * squared * squared * squared;
}
