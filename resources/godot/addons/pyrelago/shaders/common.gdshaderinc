// Colours are worked out as linear, with a gamma of 2 standing in for sRGB.
uniform float now_s;

vec3 linear(vec3 colour) { return colour * colour; }

// As the renderer takes it.
vec3 shown(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return sqrt(max(colour, 0.0));
#else
	return colour;
#endif
}

// The glow of coals and timber, from dull red at 0 to yellow at 1.
vec3 glow(float heat) {
	return 1.0 - exp(-heat * mix(vec3(1.6, 0.04, 0.002), vec3(6.0, 0.9, 0.06), heat * heat));
}
