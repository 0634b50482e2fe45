// From a place in the world's picture back to the world. It needs view.glsl.
#include "common/depth.glsl"
uniform mat3 u_rays;  // right, up and forward
uniform vec2 u_half_view;

vec3 sideways(vec2 uv) { return u_rays * vec3((2.0 * uv - 1.0) * u_half_view, 0.0); }

// The direction in which a pixel looks, scaled to go one metre ahead.
vec3 ray_at(vec2 uv) { return u_rays[2] + (IS_TOP_VIEW ? vec3(0.0) : sideways(uv)); }

// The position that a pixel shows, or else the one that is `farthest_m` ahead.
vec3 scene_position(vec2 uv, float farthest_m) { return EYE + TOP_VIEW_M * sideways(uv) + ray_at(uv) * min(scene_depth_m(uv), farthest_m); }
