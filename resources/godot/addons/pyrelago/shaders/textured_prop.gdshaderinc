// A surface of an imported prop or building, which scorches, cracks, glows, burns through and falls.
// A vertex has its part in UV2.
render_mode world_vertex_coords, diffuse_lambert;
#ifdef ALPHA_MODE_BLEND
render_mode depth_prepass_alpha;
#endif

#include "common.gdshaderinc"
#include "surface.gdshaderinc"
#include "burning_part.gdshaderinc"

varying vec3 state;
varying vec3 standing;  // from the placement's origin, before any fall

// Charcoal cracks into scales of about this size.
const vec2 SCALE_M = vec2(0.62, 0.36);
const vec3 SCORCHED = vec3(0.42, 0.24, 0.11);

void vertex() {
	int object = object_of(INSTANCE_CUSTOM, UV2.x);
	state = state_of(object);
	standing = VERTEX - MODEL_MATRIX[3].xyz;
	NORMAL = true_normal(NORMAL, mat3(MODEL_MATRIX));
	VERTEX = fallen_vertex(VERTEX, MODEL_MATRIX[3].xyz, object, state.z);
}

void fragment() {
	vec2 spot = across_face(standing) + 37.0 * state.z;
	vec4 grain = texture(noise_map, spot / 26.0) - 0.5;
	vec2 grid = (spot + 0.4 * grain.zw) / SCALE_M;
	grid.x += 0.43 * floor(grid.y);
	vec2 cell = plank_and_seam(grid, SCALE_M, length(fwidth(standing)), state.z);
	vec4 burning = burning_at(spot, state, grain, cell.y);
	Surface surface = surface_at(UV, COLOR.rgb, VERTEX, NORMAL);
	surface.colour *= mix(vec3(1.0), SCORCHED, min(20.0 * state.y, 1.0) * smoothstep(-0.45, 0.05, burning.w));
	surface = charred(surface, (1.2 + 1.2 * cell.x) * (1.0 - 0.6 * cell.y), burning.x);
	if (is_burnt_through(cell.x, grain, state.y)) discard;
#ifdef ALPHA_MODE_MASK
	if (surface.opacity < surface_alpha_cutoff) discard;
#endif
#ifdef ALPHA_MODE_BLEND
	ALPHA = surface.opacity;
#endif
	ALBEDO = shown(surface.colour);
	EMISSION = shown(surface.emission) + shown(glow(sqrt(state.x) * clamp(burning.y, 0.0, 1.0)));
	METALLIC = surface.metallic;
	ROUGHNESS = surface.roughness;
	SPECULAR = specular_of(surface.roughness);
	AO = surface.occlusion;
	NORMAL = surface.normal;
}
