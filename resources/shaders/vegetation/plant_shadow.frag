// How much of the sun a plant hides. A trunk is too thin for the map, so a spot at its foot grounds the shadow.
uniform sampler2D u_impostor_colours;
varying vec2 v_uv;
varying vec2 v_from_foot;

void main() {
    float spot = clamp(1.1 - length(v_from_foot * vec2(1.3, 0.8) - vec2(0.0, 0.3)), 0.0, 0.8);
    gl_FragColor = vec4(max(texture2D(u_impostor_colours, v_uv).a, spot));
}
