// Land above the sea, and shallows below it.
varying vec4 v_land;
varying vec4 v_water;

void main() { gl_FragColor = v_land.a > 0.0 ? vec4(v_land.rgb, 1.0) : v_water; }
