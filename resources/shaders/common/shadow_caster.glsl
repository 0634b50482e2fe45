// Where a shadow caster's vertex goes in the shadow map that is being drawn.
#include "common/lighting.glsl"
#include "common/shadows.glsl"

#ifdef LOW_TIER
vec4 shadow_clip(vec3 position, float above_ground_m) {
    vec2 on_ground = position.xz - normalize(u_sun.xz) * max(above_ground_m, 0.0) * min(length(u_sun.xz) / u_sun.y, 3.2);
    return vec4(2.0 * (on_ground - u_shadow_window.xy) * u_shadow_window.z, 0.0, 1.0);
}
#else
uniform vec4 u_drawn_cascade;

vec4 shadow_clip(vec3 position, float above_ground_m) { return vec4(in_cascade(position, u_drawn_cascade), 1.0); }
#endif
