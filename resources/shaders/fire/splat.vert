// A fire's footprint in a top-down map. With FEED, an object feeds the fluid; with LIGHT, a near fire gives light.
#include "common/view.glsl"
in vec2 a_corner;
in vec4 a_pose;  // x, z, and the cosine and sine of its turn
in vec4 a_size;  // half its rectangle, its radius, and how high it starts
in vec4 a_fire;  // intensity, the flames' height, what burns, and its tier
uniform vec3 u_window;
#ifdef LIGHT
uniform vec3 u_light_sources;
#endif
out vec2 v_corner;
out vec4 v_value;

void main() {
    float is_object = step(a_fire.z, 0.5);
    vec2 half_m = a_size.xy + a_size.z;
#ifdef FEED
    half_m += 0.7;
    float share = is_object * a_fire.x * mix(0.9, 0.12, smoothstep(1.0, 2.5, a_size.w));
    v_value = share * vec4(1.0, 1.1, 1.0, 0.0);
#else
    half_m = max(half_m + 1.0, 1.2 * u_light_sources.z * u_window.z);
    float flicker = 0.8 + 0.2 * sin(11.0 * CLOCK_S + 7.0 * a_pose.x) * sin(4.3 * CLOCK_S + 5.0 * a_pose.y);
    float lit = max(step(a_fire.w, 0.5), 0.8 * u_light_sources.y * is_object);
    v_value = vec4(lit * a_fire.x * flicker * 0.3 * a_fire.y * a_fire.y / (half_m.x * half_m.y));
#endif
    v_corner = a_corner;
    vec2 position = a_pose.xy + mat2(a_pose.z, a_pose.w, -a_pose.w, a_pose.z) * (a_corner * half_m);
    gl_Position = vec4(2.0 * (position - u_window.xy) / u_window.z - 1.0, 0.0, 1.0) * step(1e-6, v_value.x);
}
