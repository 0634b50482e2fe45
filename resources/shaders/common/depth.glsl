// Reads the depth buffer of the world's picture, as metres ahead of the eye.
uniform sampler2D u_depth;
uniform vec2 u_depth_range;  // perspective's near plane; how far the top view sees below and above the eye, or else 0

float scene_depth_m(vec2 uv) {
    float depth = texture(u_depth, uv).r;
    return u_depth_range.y > 0.0 ? u_depth_range.y * (2.0 * depth - 1.0) : u_depth_range.x / max(1.0 - depth, 1e-7);
}
