// Colours are worked out as linear. Those of vertices are stored with a gamma of 2.
uniform float now_s;

vec3 linear(vec3 colour) { return colour * colour; }

// For an artist's images, which must come out as they were painted.
vec3 from_srgb(vec3 colour) { return mix(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, lessThan(colour, vec3(0.04045))); }

// A linear colour as the renderer takes it.
vec3 shown(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(1.055 * pow(max(colour, 0.0), vec3(1.0 / 2.4)) - 0.055, 12.92 * colour, lessThan(colour, vec3(0.0031308)));
#else
	return colour;
#endif
}

// A non-metal's shine fades as it gets rough, as in the editor.
float specular_of(float roughness) { return 0.5 * sqrt(max(1.0 - pow(roughness, 4.0), 0.0)); }

// The glow of coals and timber, from dull red at 0 to yellow at 1.
vec3 glow(float heat) {
	return 1.0 - exp(-heat * mix(vec3(1.6, 0.04, 0.002), vec3(6.0, 0.9, 0.06), heat * heat));
}
