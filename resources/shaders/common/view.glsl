// The camera, and all else that changes each frame. Most is packed in one matrix, since setting a uniform is costly.
// A "position" is in metres from the island's origin.
uniform mat4 u_projection;
uniform mat4 u_moment;

#define EYE u_moment[0].xyz
#define PIXEL_ANGLE u_moment[0].w
#define DETAIL u_moment[1]  // the circle of the near textures: x, z, radius, and the width of the band where they fade
#define CLOCK_S u_moment[2].x
#define PLAYHEAD_S u_moment[2].y
#define LOD_HEIGHT_M u_moment[2].z
#define HAZE_M u_moment[2].w
#define BRUSH u_moment[3]  // x, z, radius, and the radius of the full-strength core

vec4 project(vec3 position) { return u_projection * vec4(position - EYE, 1.0); }

// From 1 at `low` to 0 at `high`. smoothstep is undefined with its edges the other way round.
float fade_out(float low, float high, float value) { return 1.0 - smoothstep(low, high, value); }
