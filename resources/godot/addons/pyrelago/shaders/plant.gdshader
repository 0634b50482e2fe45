// A plant. As the flames climb it from its own sample, its leaves flare and are gone one by one, and its wood blackens.
// A vertex has in its colour's alpha whether it is foliage; and in its UV when its leaf is used up, and how readily it burns.
shader_type spatial;
render_mode specular_disabled, diffuse_lambert_wrap;

#include "common.gdshaderinc"
#include "burn_map.gdshaderinc"

uniform float climb_m_s;
varying vec3 albedo;
varying float heat;
varying float left;

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	float height_m = max(VERTEX.y * MODEL_MATRIX[1].y, 0.0), chance = fract(17.3 * MODEL_MATRIX[0].x);
	float climbed_m = max(now_s - arrival_of(burn_texel(foot.xz) + 0.5), 0.0) * climb_m_s * UV.y;
	float scorch = clamp((climbed_m - height_m) / (7.0 + 1.2 * height_m), 0.0, 1.0);
	heat = (0.25 + 0.75 * COLOR.a) * step(1e-4, scorch) * clamp(1.0 - 3.0 * abs(UV.x - scorch), 0.0, 1.0) * step(scorch, 0.999);
	albedo = mix(linear(COLOR.rgb) * (0.86 + 0.28 * chance), vec3(0.02), min(3.0 * scorch, 1.0));
	left = mix(1.0, UV.x - scorch, COLOR.a);
	VERTEX.xz += COLOR.a * 0.03 * sqrt(height_m) * sin(vec2(1.3, 1.7) * TIME + 0.2 * foot.xz + VERTEX.y);
}

void fragment() {
	if (left < 0.0) discard;
	ALBEDO = shown(albedo);
	EMISSION = shown(glow(0.9 * heat));
	SPECULAR = 0.0;
	ROUGHNESS = 0.35;  // here it sets how far light wraps round
}
