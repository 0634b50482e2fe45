// The ground, unless the game has a terrain material of its own.
shader_type spatial;
render_mode diffuse_lambert;

#include "include/terrain.gdshaderinc"

void fragment() {
	Ground ground = ground_here(VERTEX);
	ALBEDO = ground.colour;
	EMISSION = ground.emission;
	ROUGHNESS = ground.roughness;
	SPECULAR = specular_of(ROUGHNESS);
	NORMAL = mat3(VIEW_MATRIX) * ground.normal;
}
