// Sun, sky and haze, and the way from light to a pixel. Colours are linear until `developed`.
uniform vec3 u_sun;
uniform float u_haze_m;
uniform float u_pixel_angle;
uniform sampler2D u_noise;

const vec3 SUNLIGHT = vec3(2.3, 1.82, 1.25);
const vec3 SKYLIGHT = vec3(0.19, 0.30, 0.48);
const vec3 ZENITH = vec3(0.05, 0.27, 0.85);

// A gamma of 2 stands in for sRGB, at both ends, because it is far cheaper without a GPU.
vec3 linear(vec3 colour) { return colour * colour; }

vec3 developed(vec3 light) {
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return sqrt(light * inversesqrt(1.0 + 0.8 * light * light)) + dither / 255.0;
}

// Centred on 0. The texture repeats every `size`.
vec4 noise(vec2 place, float size) { return texture2D(u_noise, place / size) - 0.5; }

// 1 while a pixel is well under `size` across, and 0 once detail of that size could only shimmer.
float resolved(float size, float pixel_m) { return clamp(1.3 - 1.8 * pixel_m / size, 0.0, 1.0); }

vec3 horizon(vec3 ray) {
    float toward_sun = 0.5 + 0.5 * dot(ray, u_sun);
    return mix(vec3(0.50, 0.80, 1.2), vec3(1.7, 1.35, 0.95), toward_sun * toward_sun * toward_sun);
}

vec3 hazed(vec3 light, vec3 ray, float distance_m) {
    float depth = distance_m / u_haze_m;
    return mix(horizon(ray), light, 1.0 / (1.0 + 0.1 * depth + 0.3 * depth * depth));
}
