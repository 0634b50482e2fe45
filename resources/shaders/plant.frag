// A plant's colour is all worked out at its corners. Only where its leaves have burnt away is left to each pixel.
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
