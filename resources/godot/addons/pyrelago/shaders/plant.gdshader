// A plant in vertex colours. As the flames climb it, its leaves flare and are gone one by one, and its wood blackens.
// A vertex has in its colour's alpha whether it is foliage; and in its UV when its leaf is used up, and how readily it burns.
shader_type spatial;
render_mode specular_disabled, diffuse_lambert_wrap;

#include "common.gdshaderinc"
#include "burning_plant.gdshaderinc"

varying vec3 albedo;
varying float heat;
varying float left;

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	float height_m = max(VERTEX.y * MODEL_MATRIX[1].y, 0.0), chance = fract(17.3 * MODEL_MATRIX[0].x);
	float scorch = scorch_at(foot, height_m, UV.y);
	heat = heat_of(scorch, UV.x, COLOR.a);
	albedo = mix(linear(COLOR.rgb) * (0.86 + 0.28 * chance), vec3(0.02), min(3.0 * scorch, 1.0));
	left = mix(1.0, UV.x - scorch, COLOR.a);
	VERTEX.xz += COLOR.a * sway(foot, height_m, VERTEX.y);
}

void fragment() {
	if (left < 0.0) discard;
	ALBEDO = shown(albedo);
	EMISSION = shown(glow(0.9 * heat));
	SPECULAR = 0.0;
	ROUGHNESS = 0.35;  // here it sets how far light wraps round
}
