// The burn state for a game's own shaders: burn_at(world position). slots/burn_materials.gd sets the uniforms.
#include "burn_state.gdshaderinc"

group_uniforms set_by_the_level;
#ifndef PYRELAGO_TIME
#define PYRELAGO_TIME
uniform float pyrelago_time_s;
#endif
uniform vec3 pyrelago_origin;  // the island's x and z, and its samples in a metre
uniform ivec3 pyrelago_grid;  // its columns and rows, and the samples along a region's side; 0 with no fire
uniform sampler2D pyrelago_layers : filter_nearest;  // each region's layer in the arrays, or -1
uniform sampler2DArray pyrelago_arrivals : filter_nearest;
uniform sampler2DArray pyrelago_materials : filter_nearest;
uniform sampler2D pyrelago_palette : filter_nearest;  // a material's burn time is in its alpha
group_uniforms;

// The state of the ground at a position in world space, whatever its height.
BurnState burn_at(vec3 world_position) {
	BurnState unburnt = BurnState(false, 0.0, 0.0, 0.0);
	vec2 samples = (world_position.xz - pyrelago_origin.xy) * pyrelago_origin.z;
	if (pyrelago_grid.z == 0 || any(lessThan(samples, vec2(0.0))) || any(greaterThan(samples, vec2(pyrelago_grid.xy - 1)))) return unburnt;
	ivec2 region = ivec2(samples) / pyrelago_grid.z;
	int layer = int(texelFetch(pyrelago_layers, region, 0).r);
	if (layer < 0) return unburnt;

	// The time and the burn time are blended over those of the four nearest samples that burn.
	int margin = (textureSize(pyrelago_arrivals, 0).x - pyrelago_grid.z) / 2;
	vec3 sum = vec3(0.0);
	for (int corner = 0; corner < 4; corner++) {
		ivec2 offset = ivec2(corner % 2, corner / 2);
		ivec3 texel = ivec3(ivec2(samples) - region * pyrelago_grid.z + margin + offset, layer);
		vec2 shares = mix(1.0 - fract(samples), fract(samples), vec2(offset));
		float arrival_s = texelFetch(pyrelago_arrivals, texel, 0).r;
		int material = int(255.0 * texelFetch(pyrelago_materials, texel, 0).r + 0.5);
		if (arrival_s < 1e8) sum += shares.x * shares.y * vec3(arrival_s, texelFetch(pyrelago_palette, ivec2(material, 0), 0).a, 1.0);
	}
	return ground_burn_state(pyrelago_time_s - sum.x / max(sum.z, 1e-6), sum.z, sum.y / max(sum.z, 1e-6));
}
