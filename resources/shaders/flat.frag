// A colour that is all worked out at the corners.
varying vec4 v_colour;

void main() { gl_FragColor = v_colour; }
