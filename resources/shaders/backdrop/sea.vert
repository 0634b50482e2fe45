// A disc of water that follows the eye out to the horizon.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "backdrop/waves.glsl"
in vec2 a_offset;
out vec3 v_position;

const float CHOP = 1.6;

void main() {
    vec2 position = EYE.xz + a_offset;
    vec4 heights = wave_heights(relief_at(position / u_spacing).depth, 0.17 * length(a_offset));
    vec4 phases = wave_phases(position);
    vec4 swing = CHOP * heights * cos(phases);
    v_position = vec3(position.x, dot(heights, sin(phases)), position.y);
    vec3 moved = v_position + vec3(dot(swing, WAVE_EAST), 0.0, dot(swing, WAVE_SOUTH));
    if (IS_TOP_VIEW) moved = v_position;  // or the grid would sway
    gl_Position = project(nearer(moved, -0.004));  // further, so that a beach always wins
}
