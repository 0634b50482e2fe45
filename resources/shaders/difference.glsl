// The difference overlay's colours. A value is -2 if newly burnt, 2 if spared, and between -1 and 1 if sooner or later.

vec3 difference_colour(float value) {
    if (abs(value) > 2.5) return vec3(0.36);
    return abs(value) > 1.5 ? swatch(CHANGE_RAMP, step(0.0, value)) : ramp(SHIFT_RAMP, 0.5 + 0.5 * value);
}
