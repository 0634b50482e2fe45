// The sea, as in the editor: turquoise in the shallows, with caustics on the bed and foam at the shore.
// Its edge follows whatever is drawn behind it, so it fits every shore at every level of detail. Its colour follows the
// depth straight down, where the coarse map of the island on show gives that.
shader_type spatial;
render_mode diffuse_lambert, shadows_disabled;

#include "../common.gdshaderinc"

uniform sampler2D noise_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D height : filter_linear, repeat_disable;
uniform vec3 land_window;  // the world's x and z of its first texel, and the texels in a metre

const float DEEPEST_M = 40.0;
const vec3 SHORE_BED = vec3(0.49, 0.6, 0.41);
const vec3 LAGOON = vec3(0.22, 0.64, 0.5);
const vec3 SHALLOWS = vec3(0.018, 0.39, 0.43);
const vec3 DEEPS = vec3(0.0052, 0.094, 0.23);
const vec3 FOAM = vec3(1.15);
const float BRIGHTNESS = 0.8;

vec4 noise(vec2 at, float size_m) { return texture(noise_map, at / size_m) - 0.5; }

// 1 while a pixel is well under a size across, and 0 once detail of that size could only shimmer.
float detail_fade(float size_m, float pixel_m) { return clamp(1.3 - 1.8 * pixel_m / size_m, 0.0, 1.0); }

float fade_out(float from, float to, float value) { return 1.0 - smoothstep(from, to, value); }

// How far under the sea's level the scene is at a pixel.
float bed_depth_m(vec2 screen_uv, mat4 clip_to_view, mat4 view_to_world) {
	float depth = textureLod(scene_depth, screen_uv, 0.0).r;
	if (depth <= 0.0) return DEEPEST_M;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = 2.0 * depth - 1.0;
#endif
	vec4 seen = clip_to_view * vec4(2.0 * screen_uv - 1.0, depth, 1.0);
	return clamp(-(view_to_world * vec4(seen.xyz / seen.w, 1.0)).y, 0.0, DEEPEST_M);
}

// The map's depth at a place. It gives way to the depth that is seen at the shore, and toward the map's edge.
float depth_below_m(vec2 place, float seen_m) {
	vec2 size = vec2(textureSize(height, 0));
	vec2 texel = (place - land_window.xy) * land_window.z;
	vec2 inside_m = min(texel, size - 1.0 - texel) / land_window.z;
	float mapped_m = clamp(-textureLod(height, (texel + 0.5) / size, 0.0).r, min(seen_m, 0.5), min(3.0 * seen_m, DEEPEST_M));
	return mix(seen_m, mapped_m, smoothstep(0.0, 60.0, min(inside_m.x, inside_m.y)));
}

void fragment() {
	vec2 place = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xz;
	float pixel_m = sqrt(length(dFdx(place)) * length(dFdy(place)));
	float seen_m = bed_depth_m(SCREEN_UV, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX);
	float depth_m = depth_below_m(place, seen_m);

	vec4 broad = noise(place, 900.0);
	vec4 swell = noise(place * vec2(1.0, 0.55) + 30.0 * broad.yx - 0.9 * TIME, 170.0) * detail_fade(8.0, pixel_m);
	vec4 ripples = noise(place * vec2(0.6, 1.0) + 14.0 * broad.xy + 0.5 * TIME, 46.0) * detail_fade(2.4, pixel_m);
	vec4 glints = noise(place.yx + 1.5 * ripples.xy - 0.35 * TIME, 34.0);
	vec2 tilt = 0.17 * ripples.zw + 0.12 * swell.zw + 0.04 * broad.zw * detail_fade(14.0, pixel_m) + 0.04 * broad.xy * detail_fade(34.0, pixel_m);
	NORMAL = mat3(VIEW_MATRIX) * normalize(vec3(tilt.x, 1.0, tilt.y));

	float deepness = sqrt(depth_m / DEEPEST_M);
	deepness *= 1.0 + 0.35 * broad.x * (1.0 - deepness);
	float shoal_m = depth_m + 3.0 * deepness * deepness + 0.16 * ripples.x;
	float caustics = clamp(1.0 - 13.0 * abs(glints.z - 0.6 * ripples.w), 0.0, 1.0) * detail_fade(0.9, pixel_m);
	vec3 water = mix(mix(LAGOON, SHALLOWS, smoothstep(0.0, 0.3, deepness)), DEEPS, smoothstep(0.2, 0.95, deepness));
	water = mix(SHORE_BED, water, smoothstep(0.0, 0.7, shoal_m));
	water *= 1.0 + 1.1 * tilt.x + 0.55 * caustics * caustics * fade_out(0.08, 0.42, deepness);

	float surf = smoothstep(0.72, 1.0, sin(17.0 * shoal_m + 7.0 * broad.x + 1.1 * TIME)) * fade_out(0.1, 0.85, shoal_m);
	float lace = 1.0 + 2.6 * glints.w * detail_fade(1.2, pixel_m);
	float foam = 0.85 * clamp(lace * max(fade_out(0.03, 0.14, shoal_m), 0.5 * surf * detail_fade(8.0, pixel_m)), 0.0, 1.0);
	foam *= fade_out(600.0, 1500.0, length(VERTEX));  // further off, the depth buffer is too coarse for it

	ALBEDO = shown(BRIGHTNESS * mix(water, FOAM, foam));
	ROUGHNESS = mix(0.2, 1.0, foam);
	SPECULAR = 0.25;
	ALPHA = max(1.0 - 0.6 * exp(-1.2 * seen_m), foam) * smoothstep(0.0, 0.03, seen_m);
}
