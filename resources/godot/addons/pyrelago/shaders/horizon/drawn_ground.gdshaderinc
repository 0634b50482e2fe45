// The height of the triangles that patch.gdshaderinc makes of a square of ground. scenery/terrain.gd describes the square.
uniform sampler2D height : filter_linear, repeat_disable;
uniform vec3 land_window;
uniform vec2 land_end;
uniform vec3 patch_grid;  // the world's x and z of the first patch, and a patch's width
uniform vec2 patch_quads;  // along the side of a coarse patch, and of a fine one
uniform int fine_patches;  // a bit for each, four to a row

float vertex_height(vec2 place) {
	vec2 texel = (place - land_window.xy) * land_window.z;
	return textureLod(height, (texel + 0.5) / vec2(textureSize(height, 0)), 0.0).r;
}

float drawn_height(vec2 place) {
	vec2 offset = max(place - patch_grid.xy, 0.0);
	ivec2 which = min(ivec2(offset / patch_grid.z), 3);
	float quad_m = patch_grid.z / ((fine_patches >> (4 * which.y + which.x) & 1) == 1 ? patch_quads.y : patch_quads.x);
	vec2 low = patch_grid.xy + floor(offset / quad_m) * quad_m;
	vec2 high = min(low + quad_m, land_end);
	vec2 share = clamp((place - low) / max(high - low, 1e-3), 0.0, 1.0);
	// A PlaneMesh cuts each quad from its north-east corner to its south-west one.
	float north_east = vertex_height(vec2(high.x, low.y));
	float south_west = vertex_height(vec2(low.x, high.y));
	float past = share.x + share.y - 1.0;
	vec2 weights = past < 0.0 ? share : 1.0 - share.yx;
	return weights.x * north_east + weights.y * south_west + abs(past) * vertex_height(past < 0.0 ? low : high);
}
