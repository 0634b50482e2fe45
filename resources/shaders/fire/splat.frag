// A patch with soft edges.
in vec2 v_corner;
in vec4 v_value;
out vec4 o_colour;

void main() {
    vec2 inside = min(2.0 - 2.0 * abs(v_corner), 1.0);
    o_colour = v_value * inside.x * inside.y;
}
