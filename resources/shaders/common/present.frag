// Scales the picture to the screen, and adds the fire's glow.
uniform sampler2D u_picture;
uniform sampler2D u_glow;
varying vec2 v_uv;

const vec3 GLOW = vec3(1.0, 0.36, 0.07);

void main() {
    vec3 colour = texture2D(u_picture, v_uv).rgb;
#ifdef FIRE
    colour += GLOW * min(1.15 * texture2D(u_glow, v_uv).a, 0.7) * (1.0 - colour);
#endif
    gl_FragColor = vec4(colour, 1.0);
}
