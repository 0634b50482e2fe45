// How a piece stands, falls and burns at the playhead. Its row, from a_base to a_state, must be declared first.
#include "common/view.glsl"
#include "terrain/layers.glsl"
uniform vec4 u_burning;   // grow_s, die_s, starved, fail_share
uniform vec2 u_falling;   // fall_s, rubble_m
uniform float u_clicked;  // the index of the object that was clicked
uniform float u_min_px;   // the least thickness of a piece in the selection's mask

float intensity() {
    float grown_s = min(PLAYHEAD_S, a_fire.z);
    float air = u_burning.z + max(grown_s - a_fire.y, 0.0) / u_burning.x;
    float peak = clamp(min((grown_s - a_fire.x) / u_burning.x, air), 0.0, 1.0);
    return peak * max(1.0 - (PLAYHEAD_S - grown_s) / u_burning.y, 0.0) * step(PLAYHEAD_S, a_fire.w);
}

// About the share of its fuel that is used. Water leaves it as it was.
float charred() {
    float until_s = min(PLAYHEAD_S, a_fire.w);
    float aired_s = clamp(a_fire.y, a_fire.x, max(until_s, a_fire.x));
    float used_s = u_burning.z * (aired_s - a_fire.x) + max(until_s - aired_s, 0.0);
    return max(min(used_s / (a_state.y + 0.5 * u_burning.x), 1.0), step(a_fire.z, PLAYHEAD_S) * step(a_fire.z + 0.1, a_fire.w));
}

// Its intensity, its char, how strongly it is highlighted, and its value in a tint.
vec4 piece_state() { return vec4(intensity(), charred(), a_owner.z * (0.6 + 0.4 * float(a_owner.w == u_clicked)), a_state.z); }

// The sun and the sky at an offset from its foot, and 1 for a preview.
vec3 piece_light(vec3 offset) {
    Relief relief = relief_at(a_foot.xz / u_spacing);
    return vec3(relief.sunlight, (0.55 + relief.openness) * clamp(0.72 + 0.11 * offset.y, 0.6, 1.0), a_state.w);
}

vec3 piece_scale() { return vec3(length(a_right.xyz), length(a_up.xyz), length(a_front.xyz)); }

float fallen_share() {
    float share = clamp((PLAYHEAD_S - a_state.x) / u_falling.x, 0.0, 1.0);
    return share * share;
}

float min_outlined_m() { return u_min_px * PIXEL_ANGLE * length(sight(a_foot.xyz + a_base.xyz - EYE)); }

// Foundations are not outlined.
vec3 outlined(vec3 position) { return vec3(position.x, max(position.y, height_at(position.xz / u_spacing) - min_outlined_m()), position.z); }

// Where a point is from the foot, given its metres within the piece before that is scaled.
vec3 posed_offset(vec3 within) {
    vec3 scale = piece_scale();
#ifdef SELECTION
    vec3 middle = vec3(0.0, 0.5 * a_size.y, 0.0);
    within = middle + (within - middle) * max(min_outlined_m() / (a_size.xyz * scale), 1.0);
#endif
    vec3 offset = a_base.xyz + mat3(a_right.xyz, a_up.xyz, a_front.xyz) * within;

    // It drops, and topples inward into a heap. However it was tilted, down is the world's.
    float fallen = fallen_share();
    float bottom = a_right.w, height = a_up.w;
    float up = offset.y - bottom;
    float skew = fract(0.618 * a_owner.w) - 0.5;
    vec2 direction = a_owner.xy + 0.9 * skew * vec2(-a_owner.y, a_owner.x);
    float tilt = 0.5 * max(dot(within.xz * min(scale.xz, 1.0), vec2(skew, 0.3 - abs(skew))), 0.0);
    float heap = min(bottom, 0.2 + 0.2 * skew) + max(up, 0.0) * min((3.2 + 4.4 * skew) * u_falling.y / height, height < 0.4 ? 1.0 : 0.55) + min(up, 0.0);
    offset.xz += 0.5 * direction * max(up, 0.0) * fallen * step(1.2, height);
    offset.y = mix(offset.y, heap + tilt * step(1.0, bottom), fallen);
    return offset;
}
