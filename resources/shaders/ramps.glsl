// The overlays' colour scales, in sRGB.
uniform sampler2D u_ramps;

const float FLAMMABILITY_RAMP = 0.0;
const float ARRIVAL_RAMP = 1.0;
const float WIND_RAMP = 2.0;

vec3 ramp(float row, float share) { return texture2D(u_ramps, vec2(share, (row + 0.5) / 3.0)).rgb; }
