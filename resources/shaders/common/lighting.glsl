// Sunlight, the sky's colour, haze and tone mapping. Colours are linear until they are tone-mapped.
uniform vec3 u_sun;
uniform vec3 u_sunlight;
uniform vec3 u_skylight;
uniform vec3 u_zenith;
uniform vec3 u_horizon;
uniform vec3 u_sunglow;

// A gamma of 2 stands in for sRGB, at both ends, because it is far cheaper without a GPU.
vec3 to_linear(vec3 colour) { return colour * colour; }

vec3 tone_map(vec3 light) { return sqrt(light * inversesqrt(1.0 + 0.8 * light * light)); }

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
