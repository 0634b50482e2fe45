// The camera, and all else that changes each frame. Most is packed in one matrix, since setting a uniform is costly.
// A "position" is in metres from the island's origin.
uniform mat4 u_projection;
uniform mat4 u_moment;

#define TOP_VIEW_M u_projection[3].w  // the one distance from which the top view seems to see everything; 0 in perspective
#define IS_TOP_VIEW (TOP_VIEW_M > 0.0)
#define EYE u_moment[0].xyz
#define PIXEL_ANGLE u_moment[0].w
#define DETAIL u_moment[1]  // the circle of the near textures: x, z, radius, and the width of the band where they fade
#define CLOCK_S u_moment[2].x
#define PLAYHEAD_S u_moment[2].y
#define LOD_HEIGHT_M u_moment[2].z
#define HAZE_M u_moment[2].w
#define BRUSH u_moment[3]  // x, z, radius, and the radius of the full-strength core

vec4 project(vec3 position) { return u_projection * vec4(position - EYE, 1.0); }

// The line of sight to what is at an offset from the eye. Its length is how far away that looks.
vec3 sight(vec3 offset) { return IS_TOP_VIEW ? vec3(0.0, -TOP_VIEW_M, 0.0) : offset; }

// A position moved toward the viewer by a share of its distance, which keeps its place in the picture.
vec3 nearer(vec3 position, float share) { return position - share * sight(position - EYE); }

// What to compare with scene_depth_m. In the top view it is below 0 for all that is higher than the eye.
float depth_m(vec3 position) { return IS_TOP_VIEW ? EYE.y - position.y : project(position).w; }

// From 1 at `low` to 0 at `high`. smoothstep is undefined with its edges the other way round.
float fade_out(float low, float high, float value) { return 1.0 - smoothstep(low, high, value); }
