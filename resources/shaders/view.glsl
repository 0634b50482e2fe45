// The camera, and all else that changes from frame to frame. That shares one matrix, since each uniform set is costly.
// A "place" is metres from the island's origin.
uniform mat4 u_projection;
uniform mat4 u_moment;

#define EYE u_moment[0].xyz
#define PIXEL_ANGLE u_moment[0].w
#define DETAIL u_moment[1]  // the circle of the near textures: x, z, radius, and the width of the band where they fade
#define CLOCK_S u_moment[2].x
#define FIRE_S u_moment[2].y
#define LIFT_M u_moment[2].z
#define HAZE_M u_moment[2].w
#define BRUSH u_moment[3]  // x, z, radius, and the radius of the full-strength core

vec4 project(vec3 place) { return u_projection * vec4(place - EYE, 1.0); }

// From 1 at `low` to 0 at `high`. smoothstep is undefined with its edges the other way round.
float fading(float low, float high, float value) { return 1.0 - smoothstep(low, high, value); }
