// Four Gerstner waves, one in each component. In deep water a wave's frequency is the root of gravity times its number.
const vec4 WAVE_EAST = vec4(-0.94, -0.57, -0.97, -0.26);
const vec4 WAVE_SOUTH = vec4(-0.34, -0.82, 0.26, 0.97);
const vec4 WAVE_LENGTH_M = vec4(61.0, 34.0, 19.0, 10.3);
const vec4 WAVE_HEIGHT_M = vec4(0.5, 0.3, 0.16, 0.07);
const vec4 WAVE_NUMBER = 6.2831853 / WAVE_LENGTH_M;

vec4 wave_phases(vec2 position) {
    return WAVE_NUMBER * (WAVE_EAST * position.x + WAVE_SOUTH * position.y) - sqrt(9.81 * WAVE_NUMBER) * CLOCK_S;
}

// Waves die down toward the shore, and each is dropped where steps of `step_m` could no longer follow it.
vec4 wave_heights(float depth, float step_m) {
    return WAVE_HEIGHT_M * smoothstep(0.12, 0.55, depth) * clamp(1.4 - 5.0 * step_m / WAVE_LENGTH_M, 0.0, 1.0);
}
