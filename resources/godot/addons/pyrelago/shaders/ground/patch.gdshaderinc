// Raises a flat grid to the ground's heights, for a shader with world_vertex_coords.
uniform sampler2D height : filter_linear, repeat_disable;
uniform vec3 land_window;  // as burn_window, for the height and the materials
uniform vec2 land_end;  // the world's x and z past which nothing is drawn
varying vec3 place;

float height_at(vec2 texel) { return textureLod(height, (texel + 0.5) / vec2(textureSize(height, 0)), 0.0).r; }

#ifdef HAS_HOLES
uniform sampler2D holes : filter_linear, repeat_disable;
uniform vec3 holes_window;

bool is_hole(vec2 at) {
	vec2 texel = (at - holes_window.xy) * holes_window.z;
	return textureLod(holes, (texel + 0.5) / vec2(textureSize(holes, 0)), 0.0).r > 0.5;
}
#endif

void vertex() {
	vec2 first = MODEL_MATRIX[3].xz;
	vec2 within = clamp(VERTEX.xz, first, min(first + MODEL_MATRIX[0].x, land_end));
	float skirt_m = 0.03 * MODEL_MATRIX[0].x * step(0.02, distance(within, VERTEX.xz));
	VERTEX = vec3(within.x, height_at((within - land_window.xy) * land_window.z) - skirt_m, within.y);
	place = VERTEX;
}
