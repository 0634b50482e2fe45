// How much of the sun a plant hides. A trunk is too thin for the map, so a spot at its foot grounds the shadow.
uniform sampler2D u_impostor_colours;
in vec2 v_uv;
in vec2 v_from_foot;
out vec4 o_colour;

void main() {
    float spot = clamp(1.1 - length(v_from_foot * vec2(1.3, 0.8) - vec2(0.0, 0.3)), 0.0, 0.8);
    o_colour = vec4(max(texture(u_impostor_colours, v_uv).a, spot));
}
