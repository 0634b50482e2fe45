// Reads the light map: the fire's light on whatever is near it.
#include "common/lighting.glsl"
uniform sampler2D u_firelight;
uniform vec4 u_firelight_window;  // west, north, one over its side, and 0 while there is none

#define HAS_FIRELIGHT (u_firelight_window.w > 0.0)

const vec3 FIRELIGHT = vec3(1.0, 0.33, 0.055);

float glow_at(vec2 position) {
    vec2 uv = (position - u_firelight_window.xy) * u_firelight_window.z;
    vec2 inside = clamp(5.0 - 10.0 * abs(uv - 0.5), 0.0, 1.0);
    return inside.x * inside.y * u_firelight_window.w * texture(u_firelight, uv).a;
}

// One lookup, nudged along the normal, so that the side toward the fire is the brighter. By day the eye sees less of it.
vec3 firelight(vec3 position, vec3 normal) {
    float glow = glow_at(position.xz + 4.0 * normal.xz);
    return FIRELIGHT * glow / (0.2 + glow) * 6.0 / (1.0 + 4.0 * u_sunlight.g);
}

// The direction that the light comes from: up the map's slope, and from overhead in the midst of the flames.
vec3 toward_fire(vec3 position) {
    const vec2 apart = vec2(3.0, 0.0);
    vec2 slope = vec2(glow_at(position.xz + apart) - glow_at(position.xz - apart), glow_at(position.xz + apart.yx) - glow_at(position.xz - apart.yx));
    return normalize(vec3(slope.x, 0.25 * glow_at(position.xz) + 1e-5, slope.y));
}
