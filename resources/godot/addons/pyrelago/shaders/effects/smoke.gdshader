// A volume of smoke, or the particles of an explosion or a cloud of dust.
// An instance's basis holds its velocity; when it was at its place, when it was born, and a number of its own; and its
// soot, its loft and an effect's radius. Its custom data starts with its form.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled, shadows_disabled, vertex_lighting, diffuse_lambert_wrap;

#include "../common.gdshaderinc"
#include "sprite.gdshaderinc"

uniform float effect_s;
uniform float smoke_life_s;
uniform float smoke_radius_m;
uniform float smoke_growth_m_s;
varying vec2 corner;
varying vec4 noise_at;
varying vec4 wisp;  // opacity, how soft its edge is, how hot it is, and the depth in which it fades into the world
varying vec3 albedo;
varying float lit_from_below;

const float PUFF = 1.0;
const float FIREBALL = 2.0;

void vertex() {
	vec3 times = MODEL_MATRIX[1].xyz, look = MODEL_MATRIX[2].xyz;
	vec3 middle = MODEL_MATRIX[3].xyz + MODEL_MATRIX[0].xyz * (now_s - times.x);
	vec4 own = chances(vec3(997.0 * times.z, VERTEX.z, 3.0));
	float age_s = max(now_s - times.y, 0.0), soot = look.x;
	float radius_m = 0.0;
	wisp = vec4(0.0);
	albedo = vec3(0.0);
	if (INSTANCE_CUSTOM.x < PUFF + 0.5) {
		float strength = clamp((1.0 - age_s / smoke_life_s) / 0.9, 0.0, 1.0);
		radius_m = 1.25 * (smoke_radius_m + smoke_growth_m_s * age_s) * sqrt(min(age_s, 1.0));
		wisp.xyz = vec3(1.0 - exp(-0.45 * strength * strength * (1.0 + soot) * min(0.25 + age_s / 7.0, 1.0)), 0.6 + 0.6 * min(age_s / 50.0, 1.0) - 0.3 * soot, 0.0);
		albedo = mix(vec3(0.6), vec3(0.07, 0.065, 0.06), min(soot * mix(0.6, 1.1, exp(-age_s / 30.0)) * (0.72 + 0.4 * own.z), 1.0)) * (0.6 + 0.6 * look.y);
	} else {
		bool is_ball = INSTANCE_CUSTOM.x < FIREBALL + 0.5;
		float out_share = 1.0 - exp(-(is_ball ? 7.0 : 1.8) * age_s);
		vec3 way = normalize(vec3(own.x - 0.5, (is_ball ? 0.8 : 0.1) * own.y, own.z - 0.5)) * (0.25 + 0.75 * own.w);
		middle += 0.8 * look.z * out_share * way + vec3(0.0, age_s * (is_ball ? 1.5 + 5.0 * way.y : 0.7), 0.0);
		radius_m = look.z * (0.55 * out_share + 0.05 * age_s);
		wisp.xyz = vec3((is_ball ? 0.95 : 0.4) * smoothstep(0.0, 0.8, 1.0 - age_s / effect_s), 0.4, is_ball ? exp(-age_s * age_s * (1.2 + 3.0 * own.w)) : 0.0);
		albedo = is_ball ? vec3(0.06) : vec3(0.42, 0.34, 0.26);
	}
	lit_from_below = soot * exp(-age_s / 9.0);
	corner = VERTEX.xy;
	float turn = 6.283 * own.x + 0.16 * (own.y - 0.5) * age_s;
	noise_at = vec4(corner * 0.27 + own.zw, mat2(vec2(cos(turn), sin(turn)), vec2(-sin(turn), cos(turn))) * corner * 0.2 + own.xy);
	VERTEX = (VIEW_MATRIX * vec4(middle, 1.0)).xyz;
	wisp.x *= smoothstep(0.0, 0.8, -VERTEX.z / radius_m);
	wisp.w = 1.2 * radius_m;
	VERTEX.xy += corner * radius_m * step(0.004, wisp.x) * step(1e-6, times.y + times.z);
	NORMAL = normalize(vec3(0.7 * corner, 0.5) + VIEW_MATRIX[1].xyz);
}

void fragment() {
	vec4 broad = texture(billows, noise_at.zw) - 0.5;
	vec4 fine = texture(billows, noise_at.xy + vec2(0.14, 0.1) * broad.wx) - 0.5;
	float inside = 1.0 - dot(corner, corner);
	float thick = clamp((inside - 0.32 + 1.1 * fine.x + 0.5 * broad.x) / wisp.y, 0.0, 1.0) * clamp(3.5 * inside, 0.0, 1.0);
	float clear = clamp((ahead_m(SCREEN_UV, INV_PROJECTION_MATRIX) + VERTEX.z) / wisp.w + 0.5, 0.0, 1.0);
	ALBEDO = shown(albedo * clamp(0.9 + 0.9 * fine.x - 0.9 * fine.z, 0.4, 1.5));
	EMISSION = shown(glow(wisp.z * thick) + lit_from_below * clamp(0.5 - 0.5 * corner.y + fine.z, 0.1, 1.0) * vec3(0.2, 0.055, 0.012));
	ALPHA = wisp.x * clear * smoothstep(0.0, 1.0, thick);
}
