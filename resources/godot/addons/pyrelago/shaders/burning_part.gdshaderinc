// How a part of a prop or building blackens, glows and falls. An instance has its first object's index.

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

const int ROW = 256;

int object_of(vec4 custom, float part) { return int(custom.x + 0.5) + ROW * int(custom.y + 0.5) + int(part + 0.5); }

vec4 object_texel(int object, int texel) { return texelFetch(object_data, ivec2(object % ROW * 4 + texel, object / ROW), 0); }

// Godot takes a MultiMesh's normals through each instance's own matrix, which is wrong under a stretch or a slant.
// This undoes that, and uses the matrix's cofactors.
vec3 true_normal(vec3 normal, mat3 basis) {
	mat3 cofactors = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
	return normalize(cofactors * normalize(normal * cofactors));
}

// An object's intensity; about the share of its fuel that is used; and a number of its own.
vec3 state_of(int object) {
	vec4 fire = object_texel(object, 0), fall = object_texel(object, 1);
	float grown_s = min(now_s, fire.z), until_s = min(now_s, fire.w);
	float peak = clamp(min((grown_s - fire.x) / grow_s, starved + max(grown_s - fire.y, 0.0) / grow_s), 0.0, 1.0);
	float aired_s = clamp(fire.y, fire.x, max(until_s, fire.x)), blazed_s = max(until_s - aired_s, 0.0);
	float used_s = starved * (aired_s - fire.x) + (blazed_s < grow_s ? 0.5 * blazed_s * blazed_s / grow_s : blazed_s - 0.5 * grow_s);
	return vec3(peak * max(1.0 - (now_s - grown_s) / die_s, 0.0) * step(now_s, fire.w), min(used_s / fall.y, 1.0), fract(0.618 * float(object)));
}

// Where a vertex is, as its object falls into a heap round the origin of its placement.
vec3 fallen_vertex(vec3 vertex, vec3 origin, int object, float chance) {
	vec4 span = object_texel(object, 3);
	float fallen = clamp((now_s - object_texel(object, 1).x) / fall_s, 0.0, 1.0), tall_m = span.y - span.x;
	float up_m = max(vertex.y - span.z - span.x, 0.0);
	vec2 out_m = vertex.xz - origin.xz;
	float heap_m = min(span.x, 0.1 + 0.2 * chance) + up_m * min((1.0 + 3.0 * chance) * rubble_m / tall_m, 0.55);
	vertex.xz -= fallen * fallen * min(0.5 * up_m, length(out_m)) * normalize(out_m + 1e-4) * step(1.2, tall_m);
	vertex.y = mix(vertex.y, min(span.z + heap_m, vertex.y), fallen * fallen);
	return vertex;
}

// How black a spot on a face is; how hot; the flicker of the flames there; and a number that passes 0 as it blackens.
// Coals glow more in a seam.
vec4 burning_at(vec2 spot, vec3 state, vec4 grain, float seam) {
	float used = state.y;
	vec4 patches = texture(noise_map, spot / 75.0) - 0.5;
	float eaten = 3.4 * used - 0.6 + 1.3 * patches.w + 0.7 * grain.y;
	float blackness = step(1e-4, used) * smoothstep(0.0, 0.25, eaten);
	float lick = texture(noise_map, vec2(spot.x, 0.4 * spot.y - 0.7 * now_s) / 44.0).z - 0.5;
	float edge = step(1e-4, used) * clamp(1.0 - 7.0 * abs(eaten - 0.1), 0.0, 1.0) * (0.55 + lick);
	float coals = 0.12 * state.x - 0.22 * used + 0.45 * lick + 0.7 * patches.z + 0.4 * grain.z + seam * (0.22 + 1.3 * patches.w);
	return vec4(blackness, max(edge, blackness * coals), lick, eaten);
}

// A number from 0 to 1 for the cell of a grid that a spot is in, and how much of a pixel there is the seam between cells.
vec2 plank_and_seam(vec2 grid, vec2 cell_m, float pixel_m, float chance) {
	vec2 from_edge = (0.5 - abs(fract(grid) - 0.5)) * cell_m;
	float plank = fract(43.7585 * fract(dot(floor(grid), vec2(0.1731, 0.7548)) * (1.3 + floor(grid.x) * 0.0713) + chance));
	return vec2(plank, clamp(1.0 - (min(from_edge.x, from_edge.y) - 0.012) / pixel_m, 0.0, 1.0) * smoothstep(0.25, 0.05, pixel_m));
}

bool is_burnt_through(float plank, vec4 grain, float used) { return used > 0.45 && 0.6 * plank + grain.y + 0.2 < 1.05 * (used - 0.45); }
