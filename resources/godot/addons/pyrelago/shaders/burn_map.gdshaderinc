// A region's arrival times. The burn map is clamp((now_s - arrival) / burn time, 0, 1).
uniform sampler2D arrival : filter_nearest, repeat_disable;
uniform vec3 burn_window;  // the world's x and z of its first texel, and the texels in a metre
uniform bool burnt = false;

const float NEVER_S = 1e8;

float arrival_of(vec2 texel) {
	return burnt ? texelFetch(arrival, clamp(ivec2(texel), ivec2(0), textureSize(arrival, 0) - 1), 0).r : 2.0 * NEVER_S;
}

vec2 burn_texel(vec2 place) { return (place - burn_window.xy) * burn_window.z; }

// The time, blended over those of the four nearest samples that burn; and their share of the four.
vec2 arrival_between(vec2 texel) {
	vec2 low = floor(texel), share = texel - low;
	vec4 times = vec4(arrival_of(low), arrival_of(low + vec2(1.0, 0.0)), arrival_of(low + vec2(0.0, 1.0)), arrival_of(low + 1.0));
	vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(vec2(1.0 - share.y), vec2(share.y));
	weights *= step(times, vec4(NEVER_S));
	float reached = dot(weights, vec4(1.0));
	return vec2(dot(weights, times) / max(reached, 1e-6), reached);
}
