// A vertex of a person, an animal or a game's building, which faces north until turned and glides along its path.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#ifdef WATER
#include "terrain/water_layers.glsl"
#endif
in vec3 a_vertex;
in vec3 a_paint;  // below 0 for the coat
in vec2 a_limb;   // the height that it swings from, and which way
in vec4 a_path;   // from x and z, to x and z
in vec4 a_when;   // it leaves, and it arrives; its bearing; its state
in vec4 a_look;   // its scale; a number that differs from one to the next
uniform vec3 u_origin_and_time;  // the origin that the paths are from, and the time
uniform mat4 u_coats;    // in each column, one of the four coat colours
uniform mat4 u_states;   // likewise for hidden, caught, a player and a guard
out vec3 v_ray;
out vec4 v_paint;  // and the sunlight

const float CAUGHT = 2.0, PLAYER = 3.0;
const float MIN_PIXELS = 2.2;  // a metre is drawn at least this large, or a far crowd could not be seen
const float OFFSHORE_M = 200.0;
const float WADING_M = 1.0;  // in deeper water it swims

mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }
vec3 column(mat4 colours, float index) { return (colours * vec4(equal(vec4(floor(index)), vec4(0.0, 1.0, 2.0, 3.0)))).rgb; }

void main() {
    float share = (u_origin_and_time.z - a_when.x) / (a_when.y - a_when.x);
    vec2 foot = mix(a_path.xy, a_path.zw, clamp(share, 0.0, 1.0)) - u_origin_and_time.xy;
    float pace = min(distance(a_path.xy, a_path.zw) / (a_when.y - a_when.x), 1.0) * step(share, 1.0);
    float swing = 0.6 * pace * sin(4.6 * u_origin_and_time.z + 40.0 * a_look.w);
    vec3 offset = a_vertex - vec3(0.0, a_limb.x, 0.0);
    offset.yz = turn(a_limb.y * swing) * offset.yz;
    offset.y += a_limb.x + 0.6 * (cos(swing) - 1.0);
    if (a_when.w == CAUGHT) offset.xy = vec2(offset.y - 0.7, 0.25 - offset.x);
    vec2 cell = foot / u_spacing;
    vec3 ground = vec3(foot.x, max(height_at(cell), 0.0), foot.y);
#ifdef WATER
    ground.y = max(ground.y, height_at(cell) + water_depth_at(cell) - WADING_M);
#endif
    offset *= max(a_look.xyz, min(MIN_PIXELS * PIXEL_ANGLE * length(sight(ground - EYE)), 3.0));
    offset.xz = turn(a_when.z) * offset.xz;
    bool is_near = distance(cell, clamp(cell, vec2(0.0), u_samples)) * u_spacing < OFFSHORE_M;
    v_ray = ground + offset - EYE;
    vec3 coat = a_when.w < 0.5 ? column(u_coats, 3.999 * a_look.w) : column(u_states, a_when.w - 1.0);
    v_paint = vec4(a_paint.r < 0.0 || (a_when.w > 0.5 && a_when.w < PLAYER) ? coat : a_paint, relief_at(cell).sunlight);
    gl_Position = is_near ? project(ground + offset) : vec4(0.0);
}
