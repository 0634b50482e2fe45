// A plant is lit in plant.vert. Only the leaves that have burnt away are cut out here.
varying vec4 v_colour;
#ifdef FIRE
varying float v_left;
#endif

void main() {
    gl_FragColor = v_colour;
#ifdef FIRE
    if (v_left < 0.0) discard;
#endif
}
