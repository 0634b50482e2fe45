// A patch of ground, for the add-on's terrain shader or a game's: its vertex(), its holes, its materials' textures, and
// the front, coals and char of its burn map. Call ground_here(VERTEX) in fragment().
render_mode world_vertex_coords;

#include "../common.gdshaderinc"
#include "../burn_map.gdshaderinc"
#include "../ground/ground_textures.gdshaderinc"
#include "../ground/patch.gdshaderinc"
#include "burn_state.gdshaderinc"

uniform sampler2D materials : filter_nearest, repeat_disable;
uniform sampler2D palette : filter_nearest;  // colour, and burn time
uniform sampler2D noise_map : filter_linear_mipmap, repeat_enable;
uniform vec3 island_origin;
uniform bool is_textured = false;  // far patches have only the palette's colours

// Colours are as ALBEDO and EMISSION take them. The position and the normal are in world space.
struct Ground {
	vec3 position;
	vec3 normal;
	int material;  // its index in the world's palette
	vec3 unburnt_colour;
	vec3 colour;
	vec3 emission;
	float roughness;
	BurnState burn;
};

vec4 ground_noise(vec2 at, float size_m) { return texture(noise_map, at / size_m) - 0.5; }

int material_at(vec2 texel) {
	return int(255.0 * texelFetch(materials, clamp(ivec2(texel), ivec2(0), textureSize(materials, 0) - 1), 0).r + 0.5);
}

vec4 palette_entry(int index) { return texelFetch(palette, ivec2(index, 0), 0); }

// The ground at this fragment, given its VERTEX. In a hole, it discards the fragment.
Ground ground_here(vec3 from_eye) {
	vec2 texel = (place.xz - land_window.xy) * land_window.z;
	vec2 rise = vec2(height_at(texel + vec2(1.0, 0.0)) - height_at(texel - vec2(1.0, 0.0)), height_at(texel + vec2(0.0, 1.0)) - height_at(texel - vec2(0.0, 1.0)));
	vec3 normal = normalize(vec3(-rise.x * land_window.z, 2.0, -rise.y * land_window.z));
	vec3 at = place - island_origin;
	GroundPoint point = GroundPoint(at, dFdx(at), dFdy(at), normal);
	float level_ground = smoothstep(0.55, 0.8, normal.y);
	vec4 broad = ground_noise(at.xz + 600.0 * abs(fract(at.zx / 2300.0) - 0.5), 620.0);
	vec4 fine = ground_noise(at.xz + 9.0 * broad.xy, 67.0) * (0.25 + 0.75 * level_ground);
	vec4 sparks = ground_noise(at.zx, 23.0) * level_ground;
	vec4 beds = ground_noise(vec2(0.0035 * (at.x + 0.6 * at.z), 0.013 * at.y + 0.1 * broad.x), 1.0) * max(1.0 - 2.0 * level_ground, 0.0);
	vec2 fray = clamp(2.0 * fine.zw + 1.2 * fine.xy + 0.5 * sparks.zw, -0.6, 0.6);  // turns stair steps into ragged edges

	vec2 low = floor(texel + fray), share = texel + fray - low;
	ivec4 indices = ivec4(material_at(low), material_at(low + vec2(1.0, 0.0)), material_at(low + vec2(0.0, 1.0)), material_at(low + 1.0));
	vec4 shares = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(vec2(1.0 - share.y), vec2(share.y));
	vec4 ground = mat4(palette_entry(indices.x), palette_entry(indices.y), palette_entry(indices.z), palette_entry(indices.w)) * shares;
	GroundBlend look = GroundBlend(from_srgb(ground.rgb), vec3(0.0), vec4(0.5, 1.0, 0.0, 1.0));
	if (is_textured) look = textured_ground(indices, shares, palette, point);
	float raised = look.finish.x - 0.5;
	beds *= mix(0.5 - 0.5 * look.finish.z, 1.0, smoothstep(110.0, 320.0, length(from_eye)));
	vec3 albedo = look.albedo * (1.0 + 0.5 * broad.x + 0.4 * fine.x + 0.16 * fine.z + 0.16 * sparks.x + 1.1 * beds.x + 0.35 * beds.z);
	albedo *= 1.0 + vec3(0.3, 0.0, -0.26) * (broad.y + 0.5 * fine.y);

	vec2 fire = arrival_between(burn_texel(place.xz) + fray);
	float age_s = now_s - fire.x, progress = max(age_s / ground.a, 0.0), left = max(1.0 - progress, 0.0);
	float caught = smoothstep(0.35, 0.6, fire.y) * smoothstep(0.0, 0.6, age_s);
	float flicker = ground_noise(place.xz + vec2(0.31, 0.23) * now_s, 90.0).w;
	float coals = 0.3 * sparks.y - 0.55 * raised + 0.55 * sparks.z + 0.35 * fine.w - 0.2;
	float afar = smoothstep(35.0, 110.0, length(from_eye));  // there no flames stand above it
	float flames = left * mix(clamp(0.05 + 2.0 * coals + 0.5 * flicker, 0.0, 0.5), 0.95 + 1.6 * (flicker + fine.w), afar);
	float dying = 1.0 / (1.0 + 0.55 * progress);
	float embers = clamp(2.0 * coals + 0.5 * flicker + 0.9 * dying - 0.42, 0.0, 0.5 * dying) * clamp(3.0 - 0.3 * progress, 0.0, 1.0);
	vec3 charred = vec3(0.022 + 0.05 * clamp(0.25 + 1.8 * broad.y + 1.2 * fine.y + 1.5 * raised, 0.0, 1.0));
	vec3 slope = look.slope - normal * dot(look.slope, normal);
	vec2 bumps = 0.22 * fine.xy + 0.25 * normal.xz;

	Ground here;
	here.position = place;
	here.normal = normalize(normal + slope + vec3(bumps.x, 0.6 * beds.w, bumps.y));
	here.material = material_at(texel + fray + 0.5);
	here.unburnt_colour = shown(albedo);
	here.colour = shown(mix(albedo, charred, caught));
	here.emission = shown(glow(caught * clamp(max(flames, embers), 0.0, 1.0)));
	here.roughness = mix(look.finish.y, 1.0, caught);
	here.burn = ground_burn_state(age_s, fire.y, ground.a);
#ifdef HAS_HOLES  // only where there are any, since a discard costs the early depth test
	if (is_hole(place.xz)) discard;
#endif
	return here;
}
