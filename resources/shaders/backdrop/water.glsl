// The colours of the sea.
const vec3 SHORE_BED = vec3(0.55, 0.66, 0.46);
const vec3 LAGOON = vec3(0.26, 0.70, 0.56);
const vec3 SHALLOWS = vec3(0.02, 0.44, 0.48);
const vec3 DEEPS = vec3(0.004, 0.115, 0.27);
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
