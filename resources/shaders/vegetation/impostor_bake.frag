// Writes the colour or the normal that impostor_bake.vert worked out.
varying vec4 v_colour;

void main() { gl_FragColor = v_colour; }
