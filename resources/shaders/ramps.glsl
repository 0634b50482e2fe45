// The overlays' colour scales, in sRGB.
uniform sampler2D u_ramps;

const float FLAMMABILITY_RAMP = 0.0;
const float ARRIVAL_RAMP = 1.0;
const float WIND_RAMP = 2.0;
const float STATE_RAMP = 3.0;
const float LEVEL_RAMP = 4.0;

vec3 ramp(float row, float share) { return texture2D(u_ramps, vec2(share, (row + 0.5) / 5.0)).rgb; }

// The last two rows are not scales, but eight flat colours each.
vec3 swatch(float row, float index) { return ramp(row, (index + 0.5) / 8.0); }
