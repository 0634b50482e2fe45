// One corner of a walker or a guard, who faces north until turned.
#include "view.glsl"
#include "layers.glsl"
attribute vec3 a_vertex;
attribute vec3 a_paint;  // below 0 for the coat
attribute vec2 a_limb;   // the height that it swings from, and which way
attribute vec4 a_pose;   // x, z, bearing, and the swing
attribute vec3 a_coat;
varying vec3 v_ray;
varying vec4 v_paint;  // and the sunlight

mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

void main() {
    vec3 offset = a_vertex - vec3(0.0, a_limb.x, 0.0);
    offset.yz = turn(a_limb.y * a_pose.w) * offset.yz;
    offset.xz = turn(a_pose.z) * offset.xz;
    vec2 cell = a_pose.xy / u_spacing;
    vec3 place = offset + vec3(a_pose.x, max(height_at(cell), 0.0) + a_limb.x + 0.9 * (cos(a_pose.w) - 1.0), a_pose.y);
    v_ray = place - EYE;
    v_paint = vec4(a_paint.r < 0.0 ? a_coat : a_paint, relief_at(cell).sunlight);
    gl_Position = project(place);
}
