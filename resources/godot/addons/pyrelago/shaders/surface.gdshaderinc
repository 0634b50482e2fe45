// An imported model's metallic-roughness material, as glTF defines it. scenery/models.gd declares the maps that it has.
uniform vec3 surface_colour;
uniform float surface_opacity;
uniform float surface_metallic;
uniform float surface_roughness;
uniform float surface_normal_scale;
uniform vec3 surface_emission;
uniform float surface_alpha_cutoff;

const vec3 CHARCOAL = vec3(0.02, 0.017, 0.016);
const int CLAMP = 1;
const int MIRROR = 2;
// How much a cut-out's alpha is raised at each coarser mipmap, where it would otherwise thin out and vanish.
const float ALPHA_GAIN = 0.25;

struct Surface {
	vec3 colour;
	float opacity;
	float metallic;
	float roughness;
	float occlusion;
	vec3 emission;
	vec3 normal;
};

// Godot's samplers cannot mirror, or repeat along one axis only.
vec2 wrapped(vec2 uv, ivec2 wrap, ivec2 size) {
	vec2 inset = 0.5 / vec2(size);
	vec2 folded = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(wrap, ivec2(MIRROR)));
	return mix(uv, clamp(folded, inset, 1.0 - inset), greaterThanEqual(wrap, ivec2(CLAMP)));
}

#define SAMPLE(map, wrap) texture(map, wrapped(uv, wrap, textureSize(map, 0)))

// Turns a normal by a normal map's texel, whose green is up the image. The tangents come from how the UVs change across
// the screen (Schüler's cotangent frame).
vec3 mapped_normal(vec3 normal, vec3 texel, vec3 position, vec2 uv) {
	vec3 along_x = dFdx(position);
	vec3 along_y = dFdy(position);
	vec3 across_y = cross(along_y, normal);
	vec3 across_x = cross(normal, along_x);
	vec3 right = across_y * dFdx(uv.x) + across_x * dFdy(uv.x);
	vec3 down = across_y * dFdx(uv.y) + across_x * dFdy(uv.y);
	vec2 tilt = texel.xy * surface_normal_scale * sign(dot(along_x, across_y));
	vec2 scales = inversesqrt(max(vec2(dot(right, right), dot(down, down)), 1e-30));
	return normalize(tilt.x * scales.x * right - tilt.y * scales.y * down + max(texel.z, 0.01) * normal);
}

// The material at a fragment, in linear colours. The position and the normal are in one space, as is the result's.
Surface surface_at(vec2 uv, vec3 vertex_colour, vec3 position, vec3 normal) {
	Surface surface = Surface(surface_colour * linear(vertex_colour), surface_opacity, surface_metallic, surface_roughness, 1.0, surface_emission, normalize(normal));
#ifdef HAS_COLOUR_MAP
	vec4 colour = SAMPLE(colour_map, colour_wrap);
	surface.colour *= from_srgb(colour.rgb);
	surface.opacity *= colour.a;
#ifdef ALPHA_MODE_MASK
	vec2 texel = uv * vec2(textureSize(colour_map, 0));
	surface.opacity *= 1.0 + ALPHA_GAIN * log2(max(max(length(dFdx(texel)), length(dFdy(texel))), 1.0));
#endif
#endif
#ifdef HAS_METALLIC_ROUGHNESS_MAP
	vec4 packed_values = SAMPLE(metallic_roughness_map, metallic_roughness_wrap);
	surface.roughness *= packed_values.g;
	surface.metallic *= packed_values.b;
#endif
#ifdef HAS_OCCLUSION_MAP
	surface.occlusion = SAMPLE(occlusion_map, occlusion_wrap).r;
#endif
#ifdef HAS_EMISSION_MAP
	surface.emission *= from_srgb(SAMPLE(emission_map, emission_wrap).rgb);
#endif
#ifdef HAS_NORMAL_MAP
	surface.normal = mapped_normal(surface.normal, 2.0 * SAMPLE(normal_map, normal_wrap).xyz - 1.0, position, uv);
#endif
	return surface;
}

// The material with a share of it turned to char, which is dull, gives no light, and keeps a trace of its pattern.
Surface charred(Surface surface, float lightness, float share) {
	surface.colour = mix(surface.colour, CHARCOAL * lightness * (0.55 + 1.1 * sqrt(dot(surface.colour, vec3(0.3, 0.6, 0.1)))), share);
	surface.metallic *= 1.0 - share;
	surface.roughness = mix(surface.roughness, 1.0, share);
	surface.emission *= 1.0 - share;
	return surface;
}

// Metres across a face, in the plane of the two axes that it lies nearest to.
vec2 across_face(vec3 position) {
	vec3 facing = abs(cross(dFdx(position), dFdy(position)));
	return facing.y > 1.4 * max(facing.x, facing.z) ? position.zx : facing.x > facing.z ? position.zy : position.xy;
}
