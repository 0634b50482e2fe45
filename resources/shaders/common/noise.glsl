// For fragment shaders only: tiling noise, fading it out before it shimmers, and dithered tone mapping.
uniform sampler2D u_noise;

vec3 tone_map_dithered(vec3 light) {
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return tone_map(light) + dither / 255.0;
}

// Centred on 0. The texture repeats every `size`.
vec4 noise(vec2 position, float size) { return texture2D(u_noise, position / size) - 0.5; }

// 1 while a pixel is well under `size` across, and 0 once detail of that size could only shimmer.
float detail_fade(float size, float pixel_m) { return clamp(1.3 - 1.8 * pixel_m / size, 0.0, 1.0); }
