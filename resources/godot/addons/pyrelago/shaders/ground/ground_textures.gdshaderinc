// Lays the materials' textures on the ground, and blends them by height, as the editor's texture_blending.glsl does.
// Every sample, of any material, plane or copy, goes into one weighted sum, in which a higher texel weighs far more.

// A texel for each material: its layer, or -1; its tile in metres; its width over its depth; and how it is laid.
uniform sampler2D ground_table : filter_nearest;
// Each has a layer of colour and height, and then one of normals and roughness.
uniform sampler2DArray patterns : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray own_textures : filter_linear_mipmap_anisotropic, repeat_enable;

const float REGULAR = 0.0;
const float TURNED = 2.0;
// Added to the way that it is laid, for a texture of the team's own.
const float OWN = 4.0;
const float PATTERN_MEAN = 0.25;
const float BLEND_SHARPNESS = 7.0;
// The whole range of heights is worth this many doublings of a share.
const float HEIGHT_WEIGHT = 3.0;
const float COPIES_PER_TILE = 1.3;
const float LEAST_MATERIAL_SHARE = 0.1;
const float LEAST_COPY_SHARE = 0.4;
const float LEAST_PLANE_SHARE = 0.75;

// A weighted sum. `finish` is the height, the roughness, the share that is the team's own, and the total weight.
struct GroundBlend {
	vec3 albedo;
	vec3 slope;
	vec4 finish;
};

// A point in metres from the island's origin, its steps to the next pixels, and the ground's normal there.
struct GroundPoint {
	vec3 position;
	vec3 along_x;
	vec3 along_y;
	vec3 normal;
};

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// 1 in the place of the largest component.
vec3 heaviest(vec3 v) { return v.x >= max(v.y, v.z) ? vec3(1.0, 0.0, 0.0) : v.y >= v.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0); }

// Shares of which the largest is 1, and those under `least` of that are 0.
vec3 trimmed(vec3 shares, float least) { return max(shares / largest(shares) - least, 0.0) / (1.0 - least); }

// The right and the down of the image on the plane across an axis, as a viewer who faces it sees them.
mat3 plane_along(vec3 axis, vec3 normal) {
	vec3 facing = normal * axis;
	vec3 right = vec3(facing.z < 0.0 ? -1.0 : 1.0 - axis.x, 0.0, facing.x < 0.0 ? 1.0 : -axis.x);
	return mat3(right, vec3(0.0, axis.y - 1.0, axis.y), vec3(0.0));
}

// Hex tiling (Mikkelsen, 2022): each corner of a grid of triangles has a copy of its own.
// Returns a place's share of its triangle's three corners.
vec3 hex_shares(vec2 place, out vec3 triangle) {
	vec2 skewed = COPIES_PER_TILE * vec2(place.x - 0.57735 * place.y, 1.1547 * place.y);
	vec2 within = fract(skewed);
	float upper = step(1.0, within.x + within.y);
	triangle = vec3(floor(skewed), upper);
	return vec3(abs(1.0 - within.x - within.y), mix(within, 1.0 - within.yx, upper));
}

vec3 corner_chances(vec3 triangle, vec3 which) {
	vec2 corner = triangle.xy + which.x * triangle.z + which.yz;
	vec3 bits = fract(corner.xyx * vec3(0.1031, 0.103, 0.0973));
	bits += dot(bits, bits.yxz + 33.33);
	return fract((bits.xxy + bits.yzz) * bits.zyx);
}

// Adds the copies that meet at a point on one plane. Those on a cliff are never turned, so that its beds stay level.
void add_plane(inout GroundBlend blend, vec4 laying, vec3 tint, float share, GroundPoint point, mat3 plane) {
	bool is_own = laying.w >= OWN;
	float tiling = mod(laying.w, OWN);
	vec2 stretch = vec2(1.0, laying.z);
	vec2 place = (point.position * plane).xy / laying.y;
	vec3 triangle;
	vec3 copies = trimmed(hex_shares(place, triangle), LEAST_COPY_SHARE);
	if (tiling == REGULAR) copies = vec3(1.0, 0.0, 0.0);
	while (largest(copies) > 0.0) {
		vec3 which = heaviest(copies);
		vec3 chance = corner_chances(triangle, which);
		vec2 way = tiling * plane[1].z == TURNED ? normalize(chance.yz - 0.4999) : vec2(1.0, 0.0);
		mat2 turn = mat2(way, vec2(-way.y, way.x));
		vec2 uv = stretch * (turn * place + (tiling == REGULAR ? vec2(0.0) : 7.0 * chance.xy));
		vec2 along_x = stretch * (turn * (point.along_x * plane).xy) / laying.y;
		vec2 along_y = stretch * (turn * (point.along_y * plane).xy) / laying.y;
		vec4 colour;
		vec4 bumps;
		if (is_own) {
			colour = textureGrad(own_textures, vec3(uv, laying.x), along_x, along_y);
			bumps = textureGrad(own_textures, vec3(uv, laying.x + 1.0), along_x, along_y);
		} else {
			colour = textureGrad(patterns, vec3(uv, laying.x), along_x, along_y);
			bumps = textureGrad(patterns, vec3(uv, laying.x + 1.0), along_x, along_y);
		}
		vec3 tilt = 2.0 * bumps.xyz - 1.0;
		float weight = exp2(BLEND_SHARPNESS * (log2(share * largest(copies)) + HEIGHT_WEIGHT * colour.a));
		blend.albedo += weight * from_srgb(colour.rgb) * (is_own ? vec3(1.0) : tint / PATTERN_MEAN);
		blend.slope += weight * (plane * vec3(vec2(tilt.x, -tilt.y) * turn, 0.0)) / max(tilt.z, 0.3);
		blend.finish += weight * vec4(colour.a, bumps.a, float(is_own), 1.0);
		copies *= 1.0 - which;
	}
}

// Adds a material, projected from above and, on a cliff, from the side. One that has not loaded is its `mean` colour.
void add_material(inout GroundBlend blend, int index, vec3 mean, float share, GroundPoint point) {
	vec4 laying = texelFetch(ground_table, ivec2(index, 0), 0);
	vec3 planes = trimmed(abs(point.normal) * vec3(1.0, 1.15, 1.0), LEAST_PLANE_SHARE);
	if (laying.x < 0.0) {
		float weight = exp2(BLEND_SHARPNESS * (log2(share) + 0.5 * HEIGHT_WEIGHT));
		blend.albedo += weight * mean;
		blend.finish += weight * vec4(0.5, 1.0, 0.0, 1.0);
		planes = vec3(0.0);
	}
	while (largest(planes) > 0.0) {
		vec3 axis = heaviest(planes);
		add_plane(blend, laying, mean, share * largest(planes), point, plane_along(axis, point.normal));
		planes *= 1.0 - axis;
	}
}

// Blends the materials of four samples, which have these shares of a point. `colours` is the palette.
GroundBlend textured_ground(ivec4 indices, vec4 shares, sampler2D colours, GroundPoint point) {
	GroundBlend sum = GroundBlend(vec3(0.0), vec3(0.0), vec4(0.0));
	while (dot(shares, vec4(1.0)) > LEAST_MATERIAL_SHARE) {
		float most = max(largest(shares.xyz), shares.w);
		int index = shares.x == most ? indices.x : shares.y == most ? indices.y : shares.z == most ? indices.z : indices.w;
		vec4 same = vec4(equal(indices, ivec4(index)));
		vec3 mean = from_srgb(texelFetch(colours, ivec2(index, 0), 0).rgb);
		add_material(sum, index, mean, max(dot(shares, same) - LEAST_MATERIAL_SHARE, 1e-3), point);
		shares *= 1.0 - same;
	}
	return GroundBlend(sum.albedo / sum.finish.w, sum.slope / sum.finish.w, sum.finish / sum.finish.w);
}
