// A prop or building, whose parts blacken, glow, burn into holes and fall.
// A vertex has its place on its face in UV, and its part and finish in UV2. An instance has its first object's index.
shader_type spatial;
render_mode world_vertex_coords, specular_disabled;

#include "common.gdshaderinc"

// For each object: when it caught, got air, was spent and was out; when it fell, and its fuel; its paint, if alpha is 1;
// and its bottom, its top and the ground.
uniform sampler2D object_data : filter_nearest;
uniform sampler2D noise_map : filter_linear_mipmap, repeat_enable;
uniform float grow_s;
uniform float die_s;
uniform float starved;
uniform float fail_share;
uniform float fall_s;
uniform float rubble_m;
varying vec3 paint;
varying vec3 state;  // intensity; about the share of its fuel that is used; a number of its own

const int ROW = 256;
const float SIDING = 1.0;
const float SHINGLES = 3.0;
const float STRAW = 4.0;
const float PANES = 5.0;

vec4 object_texel(int object, int texel) { return texelFetch(object_data, ivec2(object % ROW * 4 + texel, object / ROW), 0); }

// Godot takes a MultiMesh's normals through each instance's own matrix, which is wrong under a stretch or a slant.
// This undoes that, and uses the matrix's cofactors.
vec3 true_normal(vec3 normal, mat3 basis) {
	mat3 cofactors = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
	return normalize(cofactors * normalize(normal * cofactors));
}

void vertex() {
	NORMAL = true_normal(NORMAL, mat3(MODEL_MATRIX));
	int object = int(INSTANCE_CUSTOM.x + 0.5) + ROW * int(INSTANCE_CUSTOM.y + 0.5) + int(UV2.x + 0.5);
	vec4 fire = object_texel(object, 0), fall = object_texel(object, 1), own_paint = object_texel(object, 2), span = object_texel(object, 3);
	float grown_s = min(now_s, fire.z), until_s = min(now_s, fire.w);
	float peak = clamp(min((grown_s - fire.x) / grow_s, starved + max(grown_s - fire.y, 0.0) / grow_s), 0.0, 1.0);
	float aired_s = clamp(fire.y, fire.x, max(until_s, fire.x)), blazed_s = max(until_s - aired_s, 0.0);
	float used_s = starved * (aired_s - fire.x) + (blazed_s < grow_s ? 0.5 * blazed_s * blazed_s / grow_s : blazed_s - 0.5 * grow_s);
	state = vec3(peak * max(1.0 - (now_s - grown_s) / die_s, 0.0) * step(now_s, fire.w), min(used_s / fall.y, 1.0), fract(0.618 * float(object)));
	paint = linear(abs(UV2.y - SIDING) < 0.5 ? mix(COLOR.rgb, own_paint.rgb, own_paint.a) : COLOR.rgb);

	float fallen = clamp((now_s - fall.x) / fall_s, 0.0, 1.0), tall_m = span.y - span.x;
	float up_m = max(VERTEX.y - span.z - span.x, 0.0);
	vec2 out_m = VERTEX.xz - MODEL_MATRIX[3].xz;
	float heap_m = min(span.x, 0.1 + 0.2 * state.z) + up_m * min((1.0 + 3.0 * state.z) * rubble_m / tall_m, 0.55);
	VERTEX.xz -= fallen * fallen * min(0.5 * up_m, length(out_m)) * normalize(out_m + 1e-4) * step(1.2, tall_m);
	VERTEX.y = mix(VERTEX.y, min(span.z + heap_m, VERTEX.y), fallen * fallen);
}

void fragment() {
	float finish = round(UV2.y), used = state.y;
	bool lapped = finish == SIDING || finish == SHINGLES;
	vec2 board = finish == SIDING ? vec2(3.1, 0.3) : finish == SHINGLES ? vec2(0.62, 0.5) : finish == PANES ? vec2(0.5, 0.625) : vec2(0.3, 40.0);
	vec2 grid = UV / board;
	grid.x += lapped ? 0.43 * floor(grid.y) : 0.0;
	vec2 from_edge = (0.5 - abs(fract(grid) - 0.5)) * board;
	float pixel_m = length(fwidth(UV)), planked = float(finish > 0.5 && finish != STRAW);
	float plank = fract(43.7585 * fract(dot(floor(grid), vec2(0.1731, 0.7548)) * (1.3 + floor(grid.x) * 0.0713) + state.z));
	float seam = planked * clamp(1.0 - (min(from_edge.x, from_edge.y) - 0.012) / pixel_m, 0.0, 1.0) * smoothstep(0.25, 0.05, pixel_m);
	vec2 spot = UV + 37.0 * state.z;
	vec4 grain = texture(noise_map, spot * (finish == STRAW ? vec2(5.0, 0.7) : vec2(1.0)) / 26.0) - 0.5;
	vec4 patches = texture(noise_map, spot / 75.0) - 0.5;
	vec3 albedo = paint * (1.0 + 0.4 * grain.x + 0.4 * planked * (plank - 0.5));
	albedo = finish == PANES ? mix(albedo, vec3(0.7, 0.65, 0.52), seam) : albedo * (1.0 - 0.5 * seam);

	float eaten = 3.4 * used - 0.6 + 1.3 * patches.w + 0.7 * grain.y;
	float blackness = step(1e-4, used) * smoothstep(0.0, 0.25, eaten);
	float lick = texture(noise_map, vec2(spot.x, 0.4 * spot.y - 0.7 * now_s) / 44.0).z - 0.5;
	float edge = step(1e-4, used) * clamp(1.0 - 7.0 * abs(eaten - 0.1), 0.0, 1.0) * (0.55 + lick);
	float coals = 0.12 * state.x - 0.22 * used + 0.45 * lick + 0.7 * patches.z + 0.4 * grain.z + seam * (0.22 + 1.3 * patches.w);
	float heat = max(max(edge, blackness * coals), finish == PANES ? 0.75 + lick : 0.0);
	if (finish > 0.5 && 0.6 * plank + grain.y + 0.2 < 1.05 * (used - 0.45) && used > 0.45) discard;
	ALBEDO = shown(mix(albedo, vec3(0.02 + 0.035 * plank), blackness));
	EMISSION = shown(glow(sqrt(state.x) * clamp(heat, 0.0, 1.0)));
}
