// How much a pixel glows, from the world's picture and the flames over it.
float glow_of(vec4 picture, vec4 flames) { return picture.a * (1.0 - flames.a) + clamp(0.2 * (flames.r - flames.b - 0.3), 0.0, 0.6); }
