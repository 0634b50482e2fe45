// A rectangle of the screen, on the far plane.
in vec2 a_corner;
uniform vec4 u_frame;  // left, bottom, right, top in clip space
out vec2 v_uv;

void main() {
    v_uv = 0.5 + 0.5 * a_corner;
    gl_Position = vec4(mix(u_frame.xy, u_frame.zw, v_uv), 1.0, 1.0);
}
