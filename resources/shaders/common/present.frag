// Scales the picture to the screen, and on the low tier adds the fire's glow.
uniform sampler2D u_picture;
uniform sampler2D u_glow;
in vec2 v_uv;
out vec4 o_colour;

const vec3 GLOW = vec3(1.0, 0.36, 0.07);

void main() {
    vec3 colour = texture(u_picture, v_uv).rgb;
#ifdef FIRE
    colour += GLOW * min(1.15 * texture(u_glow, v_uv).a, 0.7) * (1.0 - colour);
#endif
    o_colour = vec4(colour, 1.0);
}
