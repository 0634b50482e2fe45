// A patch with soft edges.
varying vec2 v_corner;
varying vec4 v_value;

void main() {
    vec2 inside = min(2.0 - 2.0 * abs(v_corner), 1.0);
    gl_FragColor = v_value * inside.x * inside.y;
}
