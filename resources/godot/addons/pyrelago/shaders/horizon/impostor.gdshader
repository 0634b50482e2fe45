// A region's far trees, as billboards that face the eye. They are lit from baked normals, and burn as the meshes do.
// An instance is a row of `trees`, and a vertex is a corner of one of its quads, with that quad's number in z.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, specular_disabled, diffuse_lambert_wrap;

#include "../common.gdshaderinc"
#include "../burning_plant.gdshaderinc"
#include "drawn_ground.gdshaderinc"

// Two texels a tree: x, z, scale and prototype; and its tint, its reach, and the spacing of the trees round it.
uniform sampler2D trees : filter_nearest, repeat_disable;
uniform vec2 corner;  // the world's x and z that those are measured from
// A column for each prototype: its radius, height, combustibility and layer; and how far light wraps round it.
uniform sampler2D shapes : filter_nearest, repeat_disable;
uniform sampler2DArray pictures : filter_linear_mipmap, repeat_disable;
// A bit for each chunk that has its meshes, six to a row, in two halves. The world's x and z of the first is `chunks_corner`.
uniform ivec2 near_chunks;
uniform vec2 chunks_corner;

varying vec3 within;  // across and up the picture, from -1 to 1; and how many trunks' radii across
varying flat vec4 foot_and_height;
varying flat vec4 picture;  // layer, view, tint and wrap
varying flat vec4 facing;  // x and z toward the eye, the pitch's cosine, and then the combustibility

const float CHUNK_M = 128.0;
const float REACH_IN_CELLS = 144.0;
const float MAX_WIDENING = 5.0;
const int FIRST_PROTOTYPE = -2048;
const float VIEWS = 4.0;
const float VIEW_STEP = PI / 6.0;
const float CELL_FILL = 0.9;
const float SOLID_ALPHA = 0.38;
const float MIPMAP_BIAS = -0.8;  // keeps a conifer's tip sharp
const float COARSEST_MIPMAP = 3.0;

bool has_mesh(vec2 place) {
	ivec2 chunk = clamp(ivec2((place - chunks_corner) / CHUNK_M), 0, 5);
	return ((chunk.y < 3 ? near_chunks.x : near_chunks.y) >> (6 * (chunk.y % 3) + chunk.x) & 1) == 1;
}

void vertex() {
	ivec2 texel = ivec2(2 * int(VERTEX.z + 0.5), INSTANCE_ID);
	vec4 tree = texelFetch(trees, texel, 0);
	vec4 traits = texelFetch(trees, texel + ivec2(1, 0), 0);
	int prototype = int(round(tree.w)) - FIRST_PROTOTYPE;
	vec4 shape = texelFetch(shapes, ivec2(prototype % 1024, 2 * (prototype / 1024)), 0);
	float wrap = texelFetch(shapes, ivec2(prototype % 1024, 2 * (prototype / 1024) + 1), 0).r;
	vec2 place = corner + tree.xy;
	vec3 foot = vec3(place.x, drawn_height(place), place.y);
	vec3 to_eye = INV_VIEW_MATRIX[3].xyz - foot;
	float distance_m = length(to_eye);
	bool is_orthogonal = PROJECTION_MATRIX[3][3] > 0.5;

	// A tree widens to stand for the neighbours that have been left out, and shrinks away at its own reach.
	float widening = clamp(distance_m / (REACH_IN_CELLS * max(traits.z, 1.0)), 1.0, MAX_WIDENING);
	float scale = tree.z * smoothstep(0.0, 0.12, 1.0 - distance_m / max(traits.y, 1.0));
	if (foot.y <= 0.0 || has_mesh(place)) scale = 0.0;
	vec2 size = shape.xy * scale * vec2(widening, 0.88 + 0.12 * widening);

	vec3 toward = is_orthogonal ? INV_VIEW_MATRIX[2].xyz : to_eye / distance_m;
	vec2 level = normalize(toward.xz + vec2(0.0, 1e-5));
	vec2 pitch = vec2(length(toward.xz), max(toward.y, 0.0));
	vec3 right = vec3(level.y, 0.0, -level.x);
	vec2 offset = VERTEX.xy * vec2(size.x, 0.5 * size.y * pitch.x + size.x * pitch.y);
	vec3 position = foot + vec3(0.0, 0.5 * size.y, 0.0) + offset.x * right + offset.y * cross(toward, right);
	float pixel_m = 2.0 * (is_orthogonal ? 1.0 : distance_m) / abs(PROJECTION_MATRIX[1][1] * VIEWPORT_SIZE.y);

	within = vec3(VERTEX.xy, wrap > 0.0 ? offset.x / max(0.02 * size.y, 0.2 * pixel_m) : 1.0);
	foot_and_height = vec4(foot, shape.y * tree.z);
	picture = vec4(shape.w, floor(asin(min(pitch.y, 1.0)) / VIEW_STEP + 0.35 + 0.3 * traits.x), traits.x, wrap);
	facing = vec4(level, pitch.x, shape.z);
	VERTEX = (VIEW_MATRIX * vec4(position + size.x * toward, 1.0)).xyz;  // nearer, so that a slope does not cut it
	NORMAL = vec3(0.0, 0.0, 1.0);
}

void fragment() {
	vec2 cell = 0.5 + 0.5 * CELL_FILL * clamp(within.xy, -1.0, 1.0);
	vec2 texels = cell * float(textureSize(pictures, 0).y);
	float mipmap = clamp(log2(max(length(dFdx(texels)), length(dFdy(texels)))) + MIPMAP_BIAS, 0.0, COARSEST_MIPMAP);
	vec3 uv = vec3((picture.y + cell.x) / (2.0 * VIEWS), cell.y, picture.x);
	vec4 paint = textureLod(pictures, uv, mipmap);
	if (paint.a < SOLID_ALPHA) discard;
	vec4 surface = textureLod(pictures, uv + vec3(0.5, 0.0, 0.0), mipmap) / paint.a;
	vec3 normal = 2.0 * surface.xyz - 1.0;

	float scorch = scorch_at(foot_and_height.xyz, foot_and_height.w * (0.5 + 0.5 * within.y * facing.z), facing.w);
	float used_up_at = 0.1 + 0.8 * fract(3.0 * normal.x + 2.0 * normal.z + picture.z);
	float leafy = step(0.5, surface.w) * step(1.0, abs(within.z));  // a generated tree's picture has no trunk behind its leaves
	if (leafy > 0.5 && scorch > used_up_at) discard;

	vec3 albedo = from_srgb(paint.rgb / paint.a) * (picture.w > 0.0 ? 0.86 + 0.28 * picture.z : 1.0);
	ALBEDO = shown(mix(albedo, vec3(0.02), min(3.0 * scorch, 1.0)));
	EMISSION = shown(glow(0.9 * heat_of(scorch, used_up_at, leafy)));
	SPECULAR = 0.0;
	ROUGHNESS = picture.w;  // here it sets how far light wraps round
	vec2 across = normal.x * vec2(facing.y, -facing.x) + normal.z * facing.xy;
	NORMAL = normalize(mat3(VIEW_MATRIX) * vec3(across.x, normal.y, across.y));
}
