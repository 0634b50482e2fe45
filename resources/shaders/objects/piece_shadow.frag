// Writes full shadow wherever piece.vert puts a piece in the shadow map.
varying vec4 v_paint;

void main() { gl_FragColor = v_paint; }
