// A surface of an imported plant. As the flames climb it, its foliage burns away in patches, and its wood blackens.
// A vertex has in its colour's alpha whether it is foliage, and in UV2 how readily it burns.
render_mode diffuse_lambert;

#include "common.gdshaderinc"
#include "surface.gdshaderinc"
#include "burning_plant.gdshaderinc"

uniform sampler2D noise_map : filter_linear_mipmap, repeat_enable;
varying float scorch;
varying vec3 standing;  // in the model's own frame, shifted for each plant

// Instances are not sorted, so a plant that would be blended is cut out.
const float BLEND_CUTOFF = 0.5;
const vec3 WITHERED = vec3(0.75, 0.36, 0.12);

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	float height_m = max(VERTEX.y * MODEL_MATRIX[1].y, 0.0);
	scorch = scorch_at(foot, height_m, UV2.y);
	standing = VERTEX + 37.0 * fract(17.3 * MODEL_MATRIX[0].x);
	VERTEX.xz += COLOR.a * sway(foot, height_m, VERTEX.y);
}

void fragment() {
	vec4 grain = texture(noise_map, across_face(standing) / 19.0) - 0.5;
	float used_up_at = clamp(0.5 + 1.1 * grain.z + 0.7 * grain.x, 0.1, 0.9);
	Surface surface = surface_at(UV, COLOR.rgb, VERTEX, NORMAL);
	surface.colour *= mix(vec3(1.0), WITHERED, min(8.0 * scorch, 1.0));
	surface = charred(surface, 1.2, min(3.0 * scorch, 1.0));
	if (COLOR.a > 0.5 && scorch > used_up_at) discard;
#ifdef ALPHA_MODE_MASK
	if (surface.opacity < surface_alpha_cutoff) discard;
#endif
#ifdef ALPHA_MODE_BLEND
	if (surface.opacity < BLEND_CUTOFF) discard;
#endif
	ALBEDO = shown(surface.colour);
	EMISSION = shown(surface.emission) + shown(glow(0.9 * heat_of(scorch, used_up_at, COLOR.a)));
	METALLIC = surface.metallic;
	ROUGHNESS = surface.roughness;
	SPECULAR = specular_of(surface.roughness);
	AO = surface.occlusion;
	NORMAL = surface.normal;
}
