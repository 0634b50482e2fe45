// The ground's noise, from broad to fine.
vec4 broad_noise(vec2 place) { return noise(place + 600.0 * abs(fract(place.yx / 2300.0) - 0.5), 620.0); }  // bent, to hide its tiling

vec4 fine_noise(vec2 place, vec4 broad) { return noise(place + 9.0 * broad.xy, 67.0); }

vec4 spark_noise(vec2 place) { return noise(place.yx, 23.0); }

// In cells. Reading the layers this far off their place turns the samples' stair steps into ragged edges.
vec2 fray(vec4 fine, vec4 sparks) { return clamp(2.0 * fine.zw + 1.2 * fine.xy + 0.5 * sparks.zw, -0.6, 0.6); }
