// Writes the colour or the normal that impostor_bake.vert worked out.
in vec4 v_colour;
out vec4 o_colour;

void main() { o_colour = v_colour; }
