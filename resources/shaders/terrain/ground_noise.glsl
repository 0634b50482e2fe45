// The ground's noise, from broad to fine.
vec4 broad_noise(vec2 position) { return noise(position + 600.0 * abs(fract(position.yx / 2300.0) - 0.5), 620.0); }  // bent, to hide its tiling

vec4 fine_noise(vec2 position, vec4 broad) { return noise(position + 9.0 * broad.xy, 67.0); }

vec4 spark_noise(vec2 position) { return noise(position.yx, 23.0); }

// An offset in cells. Sampling the layers this far from the true position turns the samples' stair steps into ragged edges.
vec2 edge_jitter(vec4 fine, vec4 sparks) { return clamp(2.0 * fine.zw + 1.2 * fine.xy + 0.5 * sparks.zw, -0.6, 0.6); }
