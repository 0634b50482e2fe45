// A surface of an imported prop or building, which blackens, glows and falls. A vertex has its part in UV2.
render_mode world_vertex_coords, diffuse_lambert;
#ifdef ALPHA_MODE_BLEND
render_mode depth_prepass_alpha;
#endif

#include "common.gdshaderinc"
#include "surface.gdshaderinc"
#include "burning_part.gdshaderinc"

varying vec3 state;
varying vec3 standing;  // from the placement's origin, before any fall

void vertex() {
	int object = object_of(INSTANCE_CUSTOM, UV2.x);
	state = state_of(object);
	standing = VERTEX - MODEL_MATRIX[3].xyz;
	NORMAL = true_normal(NORMAL, mat3(MODEL_MATRIX));
	VERTEX = fallen_vertex(VERTEX, MODEL_MATRIX[3].xyz, object, state.z);
}

void fragment() {
	vec2 spot = across_face(standing) + 37.0 * state.z;
	vec3 burning = burning_at(spot, state, texture(noise_map, spot / 26.0) - 0.5, 0.0);
	Surface surface = charred(surface_at(UV, COLOR.rgb, VERTEX, NORMAL), burning.x);
#ifdef ALPHA_MODE_MASK
	if (surface.opacity < surface_alpha_cutoff) discard;
#endif
#ifdef ALPHA_MODE_BLEND
	ALPHA = surface.opacity;
#endif
	ALBEDO = shown_exactly(surface.colour);
	EMISSION = shown_exactly(surface.emission) + shown(glow(sqrt(state.x) * clamp(burning.y, 0.0, 1.0)));
	METALLIC = surface.metallic;
	ROUGHNESS = surface.roughness;
	AO = surface.occlusion;
	NORMAL = surface.normal;
}
