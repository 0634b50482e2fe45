// A fire's particles, or its one billboard. A particle's whole life follows from its number and the clock.
// An instance's basis holds half its size; the intensity that it eases from, that it eases to, and since when; and its
// turn, its flames' height and a number of its own. Its custom data is the wind, what burns, and how many particles.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled;

#include "../common.gdshaderinc"
#include "sprite.gdshaderinc"

uniform float signal_s;
varying vec2 corner;
varying vec4 noise_at;
varying vec4 wisp;  // opacity, heat, wear, and the depth in which it fades into the world

void vertex() {
	vec3 size = MODEL_MATRIX[0].xyz, ramp = MODEL_MATRIX[1].xyz, own = MODEL_MATRIX[2].xyz;
	float count = INSTANCE_CUSTOM.w, strength = mix(ramp.x, ramp.y, clamp((now_s - ramp.z) / max(signal_s, 1e-3), 0.0, 1.0));
	bool is_board = count < 0.5, is_object = INSTANCE_CUSTOM.z < 0.5, is_plant = INSTANCE_CUSTOM.z > 1.5;
	float flame_m = own.y * (is_object ? sqrt(strength) : 0.12 + 0.88 * strength * strength);
	vec4 fixed_chance = chances(vec3(997.0 * own.z, VERTEX.z, 0.0));
	float lives = TIME / (0.62 + 0.2 * sqrt(own.y)) * (0.85 + 0.3 * fixed_chance.y) + fixed_chance.x, age = fract(lives);
	vec4 chance = is_board ? fixed_chance : chances(vec3(997.0 * own.z, VERTEX.z, mod(floor(lives), 64.0) + 1.0));

	vec3 spot = is_board ? vec3(0.0, -1.0, 0.0) : 2.0 * chance.xyz - 1.0;
	if (!is_object) spot.xz *= 1.15 - 0.3 * abs(spot.zx) - (is_plant ? 0.3 + 0.35 * spot.y : 0.0);
	mat3 turned = mat3(vec3(cos(own.x), 0.0, sin(own.x)), vec3(0.0, 1.0, 0.0), vec3(-sin(own.x), 0.0, cos(own.x)));
	vec3 foot = MODEL_MATRIX[3].xyz + turned * (spot * size);
	vec3 toward = normalize(CAMERA_POSITION_WORLD - foot), right = normalize(vec3(toward.z, 0.0, 1e-5 - toward.x));
	vec3 wind = vec3(INSTANCE_CUSTOM.x, 0.0, INSTANCE_CUSTOM.y) / (5.0 + length(INSTANCE_CUSTOM.xy));
	vec3 up = normalize(mix(vec3(0.0, 1.0, 0.0), cross(toward, right), 0.6)) + 0.6 * wind;

	corner = VERTEX.xy;
	vec2 half_m;
	if (is_board) {
		half_m = vec2(1.1 * dot(abs(right * turned), size) + 0.3 * flame_m, 1.1 * size.y + 0.75 * flame_m);
		noise_at.xy = corner * half_m / vec2(2.6, 5.2) / (0.4 + 0.7 * flame_m) - vec2(0.0, 0.75 * TIME * inversesqrt(0.5 + own.y));
		wisp.xyz = vec3(0.9, 0.5 + 0.35 * strength, 0.22 + 0.3 * (1.0 - strength));
		foot += 0.78 * half_m.y * up + toward * (is_object ? 0.3 : 0.6 * size.x);
	} else {
		float face_m2 = 4.0 * max(size.x * size.z, max(size.x, size.z) * size.y);
		float radius_m = min(0.8 * sqrt((face_m2 + 0.6 * flame_m * flame_m) / count), 0.5 * flame_m) * (0.45 + 1.1 * chance.w * chance.w);
		half_m = radius_m * vec2(1.0 - 0.25 * age, 1.8 + 0.7 * age) * step(VERTEX.z + 0.5, count);
		noise_at.xy = corner * vec2(0.17, 0.13) * clamp(0.6 + 0.6 * radius_m, 0.8, 1.6) - vec2(0.0, 0.33 * TIME);
		wisp.x = 0.8 * min(7.0 * age, 1.0) * min(5.0 - 5.0 * age, 1.0);
		wisp.yz = vec2((0.6 + 0.4 * strength) * (1.05 - 0.65 * age), 0.12 + 0.6 * age * age + 0.2 * fixed_chance.z);
		foot += up * (0.55 * half_m.y + 0.8 * flame_m * age * (0.5 + 0.5 * age) * chance.w) + 0.35 * toward;
	}
	noise_at = vec4(noise_at.xy + chance.zw, 0.55 * noise_at.xy + chance.xy);
	VERTEX = (VIEW_MATRIX * vec4(foot + corner.x * half_m.x * right + corner.y * half_m.y * up, 1.0)).xyz;
	wisp.x *= min(8.0 * strength, 1.0) * smoothstep(0.4, 1.8, -VERTEX.z);
	wisp.w = 0.25 + 0.15 * half_m.x;
}

void fragment() {
	vec4 broad = texture(billows, noise_at.zw) - 0.5;
	vec4 fine = texture(billows, noise_at.xy + vec2(0.14, 0.1) * broad.wx) - 0.5;
	float up = 0.5 + 0.5 * corner.y, across = corner.x + 0.9 * up * broad.w;
	float body = (1.0 - across * across * (1.0 + 1.5 * up)) * min(5.0 * up, 1.0) - 0.8 * up;
	float rim = min(4.0 - 4.0 * max(abs(corner.x), abs(corner.y)), 1.0);
	float heat = clamp(body + (0.9 + 1.1 * up) * (fine.w + 0.5 * broad.x) - wisp.z, 0.0, 1.0) * rim;
	float clear = clamp((ahead_m(SCREEN_UV, INV_PROJECTION_MATRIX) + VERTEX.z) / wisp.w + 0.5, 0.0, 1.0);
	float opacity = wisp.x * clear * clamp(5.0 * heat - 0.2, 0.0, 1.0), hot = heat * wisp.y;
	ALBEDO = opacity * shown(1.0 - exp(-vec3(1.2 + 4.2 * hot, 0.05 + 0.25 * hot + 1.7 * hot * hot, 0.004 + 0.4 * pow(hot, 4.0))));
	ALPHA = 0.72 * opacity;
}
