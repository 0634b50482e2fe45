// A river or a lake, as in the editor: clear at the shore, with ripples that drift downstream, and white where steep.
// UV is metres from the island's origin, UV2 the flow east and south in m/s, and CUSTOM0.r the depth in metres.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert;

#include "common.gdshaderinc"

uniform sampler2D noise_map : filter_linear_mipmap, repeat_enable;
varying float depth_m;

const float DRIFT_S = 1.6;  // how long a copy of the noise is carried along before it has faded out
const float FAR_DEPTH_M = 1.1;  // from afar, a river is too narrow for its depth to be seen
const vec3 LAGOON = vec3(0.2, 0.55, 0.45);
const vec3 SHALLOWS = vec3(0.03, 0.31, 0.33);
const vec3 DEEPS = vec3(0.016, 0.08, 0.17);
const vec3 FOAM = vec3(1.0, 1.1, 1.15);
const float BRIGHTNESS = 0.8;

vec4 noise(vec2 at, float size_m) { return texture(noise_map, at / size_m) - 0.5; }

// 1 while a pixel is well under a size across, and 0 once detail of that size could only shimmer.
float detail_fade(float size_m, float pixel_m) { return clamp(1.3 - 1.8 * pixel_m / size_m, 0.0, 1.0); }

// Two copies of the noise are carried along the flow, and each starts again while the other is at its strongest.
vec4 drifting(vec2 at, vec2 flow, float size_m, float phase) {
	vec2 ages = fract(phase + vec2(0.0, 0.5)) - 0.5;
	vec2 shares = 1.0 - 2.0 * abs(ages);
	vec4 sum = shares.x * noise(at - flow * DRIFT_S * ages.x, size_m) + shares.y * noise(at - flow * DRIFT_S * ages.y + 0.37 * size_m, size_m);
	return sum * inversesqrt(dot(shares, shares));
}

void vertex() {
	depth_m = CUSTOM0.r;
	// Far water lies just over the ground, by less than the depth buffer can tell.
	vec4 seen = MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	float nearer = 0.01 * smoothstep(500.0, 1500.0, -seen.z) * (1.0 - PROJECTION_MATRIX[3][3]);
	POSITION = PROJECTION_MATRIX * vec4(seen.xyz * (1.0 - nearer), 1.0);
}

void fragment() {
	float pixel_m = sqrt(length(dFdx(UV)) * length(dFdy(UV)));
	float blur_m = max(fwidth(depth_m), 0.02);
	float under_m = max(depth_m, min(0.25 * pixel_m, FAR_DEPTH_M));
	float speed = length(UV2);

	vec4 broad = noise(UV, 410.0);
	float phase = TIME / DRIFT_S + 2.0 * broad.z;
	vec2 drift = 0.6 * UV2 + vec2(0.2, 0.12);
	vec2 warped = UV + 6.0 * broad.xy;
	vec4 ripples = drifting(warped, drift, 31.0, phase);
	vec4 glints = drifting(UV.yx + 1.2 * ripples.xy, drift.yx, 19.0, phase + 0.25);
	vec4 swell = drifting(UV * vec2(0.7, 1.0) + 15.0 * broad.yx, 1.5 * drift, 83.0, phase + 0.13);
	vec2 tilt = (0.11 + 0.05 * speed) * (ripples.zw * detail_fade(1.8, pixel_m) + 0.5 * glints.zw * detail_fade(0.9, pixel_m));
	tilt += 0.1 * swell.zw * detail_fade(4.0, pixel_m) + 0.05 * broad.zw * detail_fade(14.0, pixel_m) + 0.004 * speed * UV2;
	NORMAL = mat3(VIEW_MATRIX) * normalize(vec3(tilt.x, 1.0, tilt.y));

	float deepness = sqrt(under_m / 15.0) * (1.0 + 0.12 * broad.x);
	float caustics = clamp(1.0 - 13.0 * abs(glints.z - 0.6 * ripples.w), 0.0, 1.0) * detail_fade(0.7, pixel_m);
	vec3 water = mix(mix(LAGOON, SHALLOWS, smoothstep(0.0, 0.3, deepness)), DEEPS, smoothstep(0.2, 0.95, deepness));
	water *= 1.0 + 1.1 * tilt.x + 0.5 * caustics * caustics * (1.0 - smoothstep(0.3, 2.5, under_m));

	// Foam is drawn out along the flow, by adding what is a little way upstream and downstream.
	vec2 along = 0.55 * UV2 / max(speed, 0.1);
	float streaks = ripples.z + drifting(warped + along, drift, 31.0, phase).z + drifting(warped - along, drift, 31.0, phase).z;
	float lace = 0.55 * streaks * detail_fade(2.2, pixel_m) + 0.5 * glints.w * detail_fade(0.9, pixel_m);
	float churn = lace + 1.1 * swell.w * detail_fade(6.0, pixel_m) + 0.7 * broad.w + 0.25 * min(under_m, 1.0);
	float white = smoothstep(-0.1, 0.55, churn + 0.8 * smoothstep(3.0, 6.0, speed) - 0.86) * smoothstep(1.2, 3.0, speed);
	float rim = (1.0 - smoothstep(0.02, 0.1, depth_m + 0.12 * lace)) * detail_fade(1.5, pixel_m);
	float foam = max(0.9 * white, 0.4 * rim);

	float mirror = 0.04 + 0.9 * pow(1.0 - clamp(dot(VIEW, NORMAL), 0.0, 1.0), 6.0);
	float opacity = max(mix(1.0 - 0.8 * exp(-2.4 * under_m), 1.0, mirror), foam);
	float above_sea_m = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).y;
	ALBEDO = shown(BRIGHTNESS * mix(water, FOAM, foam));
	ROUGHNESS = mix(0.15, 1.0, foam);
	SPECULAR = 0.28;
	ALPHA = opacity * smoothstep(-0.5 * blur_m, blur_m, depth_m) * smoothstep(0.0, 0.2, above_sea_m);
}
