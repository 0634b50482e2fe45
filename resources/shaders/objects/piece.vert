// One corner of one piece of a prop or building, as it stands, falls or lies at the playhead.
#include "common/view.glsl"
#include "common/shadow_caster.glsl"
#include "terrain/layers.glsl"
in vec4 a_vertex;  // in a unit box that stands on the origin; the face: 0 along x, 1 along z, 2 level, 3 round
in vec4 a_base;    // the middle of the piece's underside, from the foot; its form
in vec4 a_right;   // its own x axis, as scaled, slanted and turned; the height of its part's bottom
in vec4 a_up;      // its y axis; its part's height
in vec4 a_front;   // its z axis; 1 if a finer mesh is drawn in this one's place
in vec4 a_size;    // along those axes; its finish
in vec4 a_paint;   // and a number that differs from piece to piece
in vec4 a_foot;    // the ground under the placement's origin; 0 if it is hidden
in vec4 a_owner;   // the direction to the building's middle; 1 if it is selected; the object's index
in vec4 a_fire;    // when it caught, got air, was spent, and was out
in vec4 a_state;   // when it fell; its fuel; its value in a tint; 1 for a placement preview
#ifdef MODEL
in vec3 a_colour;  // of an imported mesh's corner
#endif
uniform vec4 u_burning;   // grow_s, die_s, starved, fail_share
uniform vec2 u_falling;   // fall_s, rubble_m
uniform float u_clicked;  // the index of the object that was clicked
uniform float u_min_px;   // the least thickness of a piece in the selection's mask
out vec3 v_ray;
out vec4 v_local;  // metres within the piece before it is scaled, and the face
out vec3 v_scale;
out vec4 v_size;
out vec4 v_paint;
out vec4 v_state;  // intensity, char, how strongly it is highlighted, and the tint
out vec3 v_light;  // the sun, the sky, and 1 for a preview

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
    vec3 scale = vec3(length(a_right.xyz), length(a_up.xyz), length(a_front.xyz));
    vec3 within = shaped(a_vertex.xyz);
#ifdef SELECTION
    vec3 middle = vec3(0.0, 0.5 * a_size.y, 0.0);
    float min_m = u_min_px * PIXEL_ANGLE * length(sight(a_foot.xyz + a_base.xyz - EYE));
    within = middle + (within - middle) * max(min_m / (a_size.xyz * scale), 1.0);
#endif
    vec3 offset = a_base.xyz + mat3(a_right.xyz, a_up.xyz, a_front.xyz) * within;

    // It drops, and topples inward into a heap. However it was tilted, down is the world's.
    float fallen = clamp((PLAYHEAD_S - a_state.x) / u_falling.x, 0.0, 1.0);
    fallen *= fallen;
    float bottom = a_right.w, height = a_up.w;
    float up = offset.y - bottom;
    float skew = fract(0.618 * a_owner.w) - 0.5;
    vec2 direction = a_owner.xy + 0.9 * skew * vec2(-a_owner.y, a_owner.x);
    float tilt = 0.5 * max(dot(within.xz * min(scale.xz, 1.0), vec2(skew, 0.3 - abs(skew))), 0.0);
    float heap = min(bottom, 0.2 + 0.2 * skew) + max(up, 0.0) * min((3.2 + 4.4 * skew) * u_falling.y / height, height < 0.4 ? 1.0 : 0.55) + min(up, 0.0);
    offset.xz += 0.5 * direction * max(up, 0.0) * fallen * step(1.2, height);
    offset.y = mix(offset.y, heap + tilt * step(1.0, bottom), fallen);

    vec3 position = a_foot.xyz + offset;
#if defined(SHADOW)
    gl_Position = shadow_clip(position, offset.y) * a_foot.w;
    v_paint = vec4(1.0);
#elif defined(SELECTION)
    position.y = max(position.y, height_at(position.xz / u_spacing) - min_m);  // foundations are not outlined
    gl_Position = project(position) * a_foot.w * (1.0 - a_front.w) * a_owner.z;
    v_paint = vec4(1.0);
#else
    Relief relief = relief_at(a_foot.xz / u_spacing);
    float selected = a_owner.z * (0.6 + 0.4 * float(a_owner.w == u_clicked));
    v_ray = position - EYE;
    v_local = vec4(within, a_vertex.w);
    v_scale = scale;
    v_size = a_size;
    v_paint = a_paint;
#ifdef MODEL
    v_paint.rgb = a_colour;
#endif
    v_state = vec4(intensity(), charred(), selected, a_state.z);
    v_light = vec3(relief.sunlight, (0.55 + relief.openness) * clamp(0.72 + 0.11 * offset.y, 0.6, 1.0), a_state.w);
    gl_Position = project(position) * a_foot.w * (1.0 - a_front.w);
#endif
}
