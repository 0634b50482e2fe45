// Writes white wherever piece.vert puts a piece, in the shadow map or the selection's mask.
in vec4 v_paint;
out vec4 o_colour;

void main() { o_colour = v_paint; }
