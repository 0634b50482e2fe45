// For fragment shaders only: tiling noise, and fading it out before it shimmers.
uniform sampler2D u_noise;

// Centred on 0. The texture repeats every `size`.
vec4 noise(vec2 position, float size) { return texture(u_noise, position / size) - 0.5; }

// 1 while a pixel is well under `size` across, and 0 once detail of that size could only shimmer.
float detail_fade(float size, float pixel_m) { return clamp(1.3 - 1.8 * pixel_m / size, 0.0, 1.0); }
