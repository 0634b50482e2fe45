// Full cover, for the map of shadows.
varying vec4 v_paint;

void main() { gl_FragColor = v_paint; }
