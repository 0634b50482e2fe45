// One corner of a plant that has a source.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/shadow_caster.glsl"
#include "models/geometry.glsl"
#include "vegetation/foliage.glsl"
#include "vegetation/plant_pose.glsl"
flat out vec3 v_plant;  // 1 for foliage; how far its normals are bent upward; how high the flames have climbed
#ifndef MASK
out vec3 v_ray;
out vec3 v_exposure;
#endif
#ifdef FIRE
out vec4 v_within;  // metres within the plant, from a place that differs from one to the next; the height
#endif

const int ROW_VECTORS = 4;

void main() {
    ModelCorner corner = fetch_corner();
    vec4 foot = fetch_row(ROW_VECTORS, 0);  // x, y, z, turn
    vec4 pose = fetch_row(ROW_VECTORS, 1);  // the ground's rise to the east and the south, its size in pixels, scale
    vec4 lean = fetch_row(ROW_VECTORS, 2);  // how far the wind moves the top, east and south; the prototype's height and foliage bias
    float height_m = corner.position.y * pose.w;
    vec2 cell = foot.xz / u_spacing;
    vec3 offset = standing_offset(corner.position, foot.w, pose);
    v_plant = vec3(corner.leafy, corner.leafy * lean.w, 0.0);
#ifdef FIRE
    v_plant.z = climbed_m(cell, fract(fetch_row(ROW_VECTORS, 3).z) / 0.9);
    v_within = vec4(corner.position * pose.w + 11.0 * foot.w, height_m);
#endif
#ifdef SHADOW
    gl_Position = shadow_clip(foot.xyz + offset, offset.y);
#else
    vec3 position = foot.xyz + swayed(offset, corner.position.y, corner.leafy, foot, pose.w, lean.xyz);
    v_ray = position - EYE;
    v_normal = turned(corner.normal, foot.w);
    v_vertex_colour *= tint_of(foot.w);
    v_exposure = plant_exposure(foot.xz, relief_at(cell), in_crown_at(height_m));
    gl_Position = project(position);
#endif
}
