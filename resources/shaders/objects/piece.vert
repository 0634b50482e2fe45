// One corner of one piece of a prop or building, as it stands, falls or lies at the playhead.
#include "common/view.glsl"
#include "terrain/layers.glsl"
attribute vec4 a_vertex;  // in a unit box that stands on the origin; the face: 0 along x, 1 along z, 2 level, 3 round
attribute vec4 a_foot;    // the placement's x, y, z and turn
attribute vec4 a_base;      // the middle of the piece's underside; its form
attribute vec4 a_size;    // and its finish
attribute vec4 a_slant;   // along x and z; its part's bottom and height
attribute vec4 a_paint;   // and a number that differs from piece to piece
attribute vec4 a_owner;   // the direction to the building's middle; the indices of the placement and the object
attribute vec4 a_fire;    // when it caught, got air, was spent, and was out
attribute vec4 a_state;    // when it fell; its fuel; its value in a tint; 1 for a placement preview
#ifdef MODEL
attribute vec3 a_colour;  // of an imported mesh's corner
#endif
uniform vec4 u_burning;   // grow_s, die_s, starved, fail_share
uniform vec2 u_falling;   // fall_s, rubble_m
uniform vec2 u_selected;    // the indices of the selected placement and object
uniform vec3 u_sun;
uniform vec4 u_shadow_window;
varying vec3 v_ray;
varying vec4 v_local;  // metres within the piece, and the face
varying vec4 v_size;
varying vec4 v_paint;
varying vec4 v_state;  // intensity, char, how strongly it is highlighted, and the tint
varying vec3 v_light;  // the sun, the sky, and 1 for a preview

const float GABLE = 1.0, BARREL = 2.0, CONE = 3.0, WHEEL = 4.0;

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

vec3 shaped(vec3 unit) {
    if (a_base.w == GABLE) unit.x *= 1.0 - unit.y;
    if (a_base.w == BARREL) unit.xz *= 1.0 - 0.24 * abs(unit.y - 0.5);
    if (a_base.w == CONE) unit.xz *= 1.0 - unit.y * (0.75 + 0.25 * unit.y);
    if (a_base.w == WHEEL) unit = vec3(unit.y - 0.5, 0.5 - unit.x, unit.z);
    return unit * a_size.xyz;
}

void main() {
    vec3 within = shaped(a_vertex.xyz);
    vec3 offset = a_base.xyz + within + vec3(0.0, dot(within.xz, a_slant.xy), 0.0);

    // It drops, and topples inward into a heap.
    float fallen = clamp((PLAYHEAD_S - a_state.x) / u_falling.x, 0.0, 1.0);
    fallen *= fallen;
    float up = offset.y - a_slant.z;
    float skew = fract(0.618 * a_owner.w) - 0.5;
    vec2 direction = a_owner.xy + 0.9 * skew * vec2(-a_owner.y, a_owner.x);
    float tilt = 0.5 * max(dot(within.xz, vec2(skew, 0.3 - abs(skew))), 0.0);
    float heap = min(a_slant.z, 0.2 + 0.2 * skew) + max(up, 0.0) * min((3.2 + 4.4 * skew) * u_falling.y / a_slant.w, a_slant.w < 0.4 ? 1.0 : 0.55) + min(up, 0.0);
    offset.xz += 0.5 * direction * max(up, 0.0) * fallen * step(1.2, a_slant.w);
    offset.y = mix(offset.y, heap + tilt * step(1.0, a_slant.z), fallen);

    offset.xz = mat2(cos(a_foot.w), sin(a_foot.w), -sin(a_foot.w), cos(a_foot.w)) * offset.xz;
    vec3 position = a_foot.xyz + offset;
#ifdef SHADOW
    vec2 shadow = position.xz - normalize(u_sun.xz) * max(offset.y, 0.0) * min(length(u_sun.xz) / u_sun.y, 3.2);
    gl_Position = vec4(2.0 * (shadow - u_shadow_window.xy) * u_shadow_window.z, 0.0, 1.0);
    v_paint = vec4(1.0);
#else
    Relief relief = relief_at(a_foot.xz / u_spacing);
    float selected = float(a_owner.z == u_selected.x) * (0.45 + 0.55 * float(a_owner.w == u_selected.y));
    v_ray = position - EYE;
    v_local = vec4(within, a_vertex.w);
    v_size = a_size;
    v_paint = a_paint;
#ifdef MODEL
    v_paint.rgb = a_colour;
#endif
    v_state = vec4(intensity(), charred(), selected * (1.0 - a_state.w), a_state.z);
    v_light = vec3(relief.sunlight, (0.55 + relief.openness) * clamp(0.72 + 0.11 * offset.y, 0.6, 1.0), a_state.w);
    gl_Position = project(position);
#endif
    gl_Position *= step(-1e5, a_foot.y);  // a linked game has removed it
}
