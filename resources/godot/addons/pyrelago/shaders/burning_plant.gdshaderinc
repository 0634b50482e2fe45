// How the flames climb a plant from its own sample, and how its leaves sway.
#include "burn_map.gdshaderinc"

uniform float climb_m_s;

// From 0, before the flames reach a height, to 1 when all there is burnt.
float scorch_at(vec3 foot, float height_m, float combustibility) {
	float climbed_m = max(now_s - arrival_of(burn_texel(foot.xz) + 0.5), 0.0) * climb_m_s * combustibility;
	return clamp((climbed_m - height_m) / (7.0 + 1.2 * height_m), 0.0, 1.0);
}

// A leaf flares round the scorch at which it is used up. Wood only smoulders.
float heat_of(float scorch, float used_up_at, float leafy) {
	return (0.25 + 0.75 * leafy) * step(1e-4, scorch) * clamp(1.0 - 3.0 * abs(used_up_at - scorch), 0.0, 1.0) * step(scorch, 0.999);
}

vec2 sway(vec3 foot, float height_m, float phase) {
	return 0.03 * sqrt(height_m) * sin(vec2(1.3, 1.7) * TIME + 0.2 * foot.xz + phase);
}
