// A line segment with round ends and a fixed width on the screen. One with no length is a dot.
// With DRAPED, heights are above the ground.
#include "common/view.glsl"
#ifdef DRAPED
#include "terrain/layers.glsl"
#endif
in vec2 a_corner;
in vec4 a_from;  // a position, and half the width in pixels
in vec4 a_to;    // a position, and the width of a dark edge; below 0, the line is soft instead
in vec4 a_colour;
#ifdef STREAK
in vec3 a_along;  // how far along its streak each end is, from 0 to 1; the streak's phase
uniform float u_streak_s;
#endif
uniform vec2 u_pixel;  // one pixel, in clip space
out vec4 v_pixel;  // along, across, the length, and half the width
out vec4 v_colour;
out float v_edge;

const float NEAR_CLIP_M = 0.3;

vec3 draped(vec3 position) {
#ifdef DRAPED
    position.y += max(height_at(position.xz / u_spacing), 0.0);
#endif
    return position;
}

void main() {
    vec4 from = project(nearer(draped(a_from.xyz), 0.02));  // so that coarse terrain cannot hide it
    vec4 to = project(nearer(draped(a_to.xyz), 0.02));
    float seen = step(NEAR_CLIP_M, max(from.w, to.w));
    if (from.w < NEAR_CLIP_M) from = mix(from, to, (NEAR_CLIP_M - from.w) / (to.w - from.w + 1e-6));
    if (to.w < NEAR_CLIP_M) to = mix(to, from, (NEAR_CLIP_M - to.w) / (from.w - to.w + 1e-6));
    vec2 span = (to.xy / to.w - from.xy / from.w) / u_pixel;
    float length_px = length(span);
    vec2 along = length_px > 1e-3 ? span / length_px : vec2(1.0, 0.0);
    float reach = a_from.w + max(a_to.w, 0.0) + 1.0;
    vec2 corner = a_corner * reach;
    float half_px = a_from.w;
    v_colour = a_colour;
#ifdef STREAK
    // A bright head runs down the streak, with a tail that thins out behind it.
    float share = a_corner.x < 0.0 ? a_along.x : a_along.y;
    float behind = 1.7 * fract(0.33 * u_streak_s + a_along.z) - share;
    float shown = clamp(1.0 + 10.0 * behind, 0.0, 1.0) * clamp(1.0 - behind / 0.7, 0.0, 1.0);
    bool is_calm = a_along.x == a_along.y;
    half_px *= is_calm ? 1.0 : 0.35 + 0.65 * shown;
    v_colour.a *= is_calm ? 1.0 : min(1.6 * shown, 1.0) * clamp(8.0 * min(share, 1.1 - share), 0.0, 1.0);
    corner.x *= float(is_calm);
#endif
    vec4 end = a_corner.x < 0.0 ? from : to;
    v_pixel = vec4(corner.x + step(0.0, a_corner.x) * length_px, corner.y, length_px, half_px);
    v_edge = a_to.w;
    gl_Position = seen * vec4(end.xy / end.w + (corner.x * along + corner.y * vec2(-along.y, along.x)) * u_pixel, clamp(end.z / end.w, -1.0, 1.0), 1.0);
}
