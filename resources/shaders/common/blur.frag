// Blurs the glow in the alpha channel along one axis, with a narrow bell curve on top of a wide one.
// With FLAMES, they have not been laid over the picture yet.
#include "fire/glow_source.glsl"
uniform sampler2D u_picture;
uniform sampler2D u_flames;
uniform vec2 u_step;
in vec2 v_uv;
out vec4 o_colour;

float glow(vec2 uv) {
#ifdef FLAMES
    return min(glow_of(texture(u_picture, uv), texture(u_flames, uv)), 1.0);
#else
    return texture(u_picture, uv).a;
#endif
}

void main() {
    float total = 0.0;
    float weights = 0.0;
    for (int tap = -5; tap <= 5; tap++) {
        float weight = 1.0 / (1.0 + 0.35 * float(tap * tap)) - 0.08;
        total += weight * glow(v_uv + float(tap) * u_step);
        weights += weight;
    }
    o_colour = vec4(total / weights);
}
