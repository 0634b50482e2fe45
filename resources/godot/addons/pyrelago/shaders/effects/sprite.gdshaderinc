// What flames and smoke share. A vertex is a corner, and the number of its particle.
uniform sampler2D billows : filter_linear_mipmap, repeat_enable;
uniform sampler2D depth_map : hint_depth_texture, filter_nearest;

// Four numbers from 0 to 1 (Hoskins's hash without sine).
vec4 chances(vec3 key) {
	vec4 bits = fract(key.xyzx * vec4(0.1031, 0.103, 0.0973, 0.1099));
	bits += dot(bits, bits.wzxy + 33.33);
	return fract((bits.xxyz + bits.yzzw) * bits.zywx);
}

// How far ahead the solid world is at a pixel.
float ahead_m(vec2 uv, mat4 unproject) {
	float depth = texture(depth_map, uv).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = 2.0 * depth - 1.0;
#endif
	vec4 view = unproject * vec4(2.0 * uv - 1.0, depth, 1.0);
	return -view.z / view.w;
}
