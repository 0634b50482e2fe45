// Blurs the glow in the alpha channel along one axis, with a narrow bell curve on top of a wide one.
uniform sampler2D u_picture;
uniform vec2 u_step;
varying vec2 v_uv;

void main() {
    float total = 0.0;
    float weights = 0.0;
    for (int tap = -5; tap <= 5; tap++) {
        float weight = 1.0 / (1.0 + 0.35 * float(tap * tap)) - 0.08;
        total += weight * texture2D(u_picture, v_uv + float(tap) * u_step).a;
        weights += weight;
    }
    gl_FragColor = vec4(total / weights);
}
