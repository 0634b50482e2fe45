// The walker's health bar, above its visibility bar. The fire's light glints on the health bar.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "fire/firelight.glsl"
uniform vec4 u_gauges;  // health, visibility, and the walker's x and z
in vec2 v_uv;
out vec4 o_colour;

void main() {
    bool is_health = v_uv.y > 0.5;
    float up = (is_health ? v_uv.y - 0.62 : v_uv.y) / 0.38;
    float filled = step(v_uv.x, is_health ? u_gauges.x : u_gauges.y);
    vec3 fill = is_health ? mix(vec3(0.94, 0.25, 0.3), vec3(0.32, 0.79, 0.54), smoothstep(0.25, 0.7, u_gauges.x)) : vec3(0.62, 0.66, 0.95);
    vec3 colour = mix(vec3(0.17, 0.19, 0.23), fill * (0.8 + 0.25 * up), filled);
    float glint = max(sin(9.0 * v_uv.x + 1.2 * up - 2.2 * CLOCK_S), 0.0);
    float glow = min(4.0 * glow_at(u_gauges.zw + vec2(6.0 * v_uv.x - 3.0, 0.0)), 1.0);
    colour += float(is_health) * sqrt(FIRELIGHT) * glow * (0.45 * glint * glint * glint * glint + 0.5 * smoothstep(0.55, 1.0, up));
    o_colour = vec4(colour, step(0.0, up) * step(up, 1.0));
}
