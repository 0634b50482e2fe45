// Reads the depth buffer of the world's picture, as metres ahead of the eye.
uniform sampler2D u_depth;
uniform float u_near_m;

float scene_depth_m(vec2 uv) { return u_near_m / max(1.0 - texture2D(u_depth, uv).r, 1e-7); }
