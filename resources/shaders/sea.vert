// A disc of water that follows the eye out to the horizon.
#include "view.glsl"
#include "layers.glsl"
#include "waves.glsl"
attribute vec2 a_offset;
varying vec3 v_place;

const float CHOP = 1.6;

void main() {
    vec2 place = EYE.xz + a_offset;
    vec4 heights = wave_heights(relief_at(place / u_spacing).depth, 0.17 * length(a_offset));
    vec4 phases = wave_phases(place);
    vec4 swing = CHOP * heights * cos(phases);
    v_place = vec3(place.x, dot(heights, sin(phases)), place.y);
    vec3 moved = v_place + vec3(dot(swing, WAVE_EAST), 0.0, dot(swing, WAVE_SOUTH));
    gl_Position = project(mix(moved, EYE, -0.004));  // further along the same ray, so that a beach always wins
}
