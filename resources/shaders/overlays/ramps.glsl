// The overlays' colour scales, in sRGB.
uniform sampler2D u_ramps;

const float FLAMMABILITY_RAMP = 0.0;
const float ARRIVAL_RAMP = 1.0;
const float SHIFT_RAMP = 3.0;
const float SMOKE_RAMP = 4.0;
const float HEAT_RAMP = 5.0;
const float STATE_RAMP = 9.0;
const float LEVEL_RAMP = 10.0;
const float CHANGE_RAMP = 11.0;
const float TIER_RAMP = 12.0;

vec3 ramp(float row, float share) { return texture(u_ramps, vec2(share, (row + 0.5) / 13.0)).rgb; }

// The last four rows are not scales, but eight flat colours each.
vec3 swatch(float row, float index) { return ramp(row, (index + 0.5) / 8.0); }
