// The colours of the overlays whose values take the place of the fire's times.
uniform vec2 u_tint;  // a risk map's ramp, and the value at its end; or 0 for the difference overlay

// A difference is -2 if newly burnt, 2 if spared, and between -1 and 1 if sooner or later.
vec3 tint_colour(float value) {
    if (abs(value) > 1e8) return vec3(0.36);
    if (u_tint.y > 0.0) return ramp(u_tint.x, value / u_tint.y);
    return abs(value) > 1.5 ? swatch(CHANGE_RAMP, step(0.0, value)) : ramp(SHIFT_RAMP, 0.5 + 0.5 * value);
}
