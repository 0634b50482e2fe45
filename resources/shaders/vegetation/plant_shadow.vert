// A plant's outline in the low tier's shadow map, stretched away from the sun.
#include "vegetation/atlas.glsl"
uniform vec3 u_sun;
uniform vec4 u_shadow_window;
in vec2 a_corner;
in vec4 a_foot;
in vec4 a_size;  // radius, height, slot
out vec2 v_uv;
out vec2 v_from_foot;

void main() {
    vec2 away = -normalize(u_sun.xz);
    float length_m = a_size.y * min(length(u_sun.xz) / u_sun.y, 3.2) + 1.1 * a_size.x;
    float back_m = a_size.x * mix(0.9, 0.15, min(a_size.y / a_size.x / 2.0, 1.0));  // a squat thing sits in its shadow
    vec2 across = vec2(away.y, -away.x);
    v_from_foot = vec2(a_corner.x * a_size.x, (0.5 + 0.5 * a_corner.y) * length_m - back_m);
    vec2 position = a_foot.xz + across * v_from_foot.x + away * v_from_foot.y;
    float flip = dot(across, vec2(cos(a_foot.w), sin(a_foot.w))) < 0.0 ? -1.0 : 1.0;  // a leaning tree leans its shadow
    v_uv = atlas_uv(a_size.z, 0.0, a_corner * vec2(flip, 1.0));
    gl_Position = vec4(2.0 * (position - u_shadow_window.xy) * u_shadow_window.z, 0.0, 1.0);
}
