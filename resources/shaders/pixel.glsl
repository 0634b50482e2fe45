// What only a fragment shader can do: noise that fades before it shimmers, and the way from light to a pixel.
uniform sampler2D u_noise;

vec3 developed(vec3 light) {
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return toned(light) + dither / 255.0;
}

// Centred on 0. The texture repeats every `size`.
vec4 noise(vec2 place, float size) { return texture2D(u_noise, place / size) - 0.5; }

// 1 while a pixel is well under `size` across, and 0 once detail of that size could only shimmer.
float resolved(float size, float pixel_m) { return clamp(1.3 - 1.8 * pixel_m / size, 0.0, 1.0); }
