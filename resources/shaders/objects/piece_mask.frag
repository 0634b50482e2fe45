// Writes white wherever piece.vert puts a piece, in the shadow map or the selection's mask.
varying vec4 v_paint;

void main() { gl_FragColor = v_paint; }
