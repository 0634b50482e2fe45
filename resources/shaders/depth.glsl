// How far ahead the world's picture is at each pixel.
uniform sampler2D u_depth;
uniform float u_near_m;

float ahead_m(vec2 uv) { return u_near_m / max(1.0 - texture2D(u_depth, uv).r, 1e-7); }
