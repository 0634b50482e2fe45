// One corner of a prop, or of a part of a building, that has a source, as it stands, falls or lies at the playhead.
#include "common/view.glsl"
#include "common/shadow_caster.glsl"
#include "models/geometry.glsl"
vec4 a_base, a_right, a_up, a_front, a_size, a_foot, a_owner, a_fire, a_state;  // its row, which piece.vert explains
#include "objects/piece_pose.glsl"
#ifndef MASK
out vec3 v_ray;
flat out vec4 v_state;
out vec3 v_light;
#ifdef FIRE
out vec4 v_within;  // metres within the piece, from a place that differs from one to the next; the share of its height
#endif
#endif

const int ROW_VECTORS = 10;

void main() {
    ModelCorner corner = fetch_corner();
    a_base = fetch_row(ROW_VECTORS, 0);
    a_right = fetch_row(ROW_VECTORS, 1);
    a_up = fetch_row(ROW_VECTORS, 2);
    a_front = fetch_row(ROW_VECTORS, 3);
    a_size = fetch_row(ROW_VECTORS, 4);
    a_foot = fetch_row(ROW_VECTORS, 6);
    a_owner = fetch_row(ROW_VECTORS, 7);
    a_state = fetch_row(ROW_VECTORS, 9);
    vec3 within = corner.position * a_size.xyz;
    vec3 offset = posed_offset(within);
    vec3 position = a_foot.xyz + offset;
#if defined(SHADOW)
    gl_Position = shadow_clip(position, offset.y);
#elif defined(SELECTION)
    gl_Position = project(outlined(position));
#else
    vec3 right = a_right.xyz * a_size.x, up = a_up.xyz * a_size.y, front = a_front.xyz * a_size.z;
    vec3 normal = mat3(cross(up, front), cross(front, right), cross(right, up)) * corner.normal;
    float fallen = fallen_share();
    v_normal = normal * inversesqrt(dot(normal, normal) + 1e-30) * step(fallen, 0.5);  // a heap is shaded flat
    v_ray = position - EYE;
    v_light = piece_light(offset);
#ifdef FIRE
    a_fire = fetch_row(ROW_VECTORS, 8);
    v_within = vec4(within * piece_scale() + 37.0 * fetch_row(ROW_VECTORS, 5).a, corner.position.y);
#else
    a_fire = vec4(1e9);
#endif
    v_state = piece_state();
    gl_Position = project(position);
#endif
}
