// A burning plant: as the flames pass, its leaves flare and are gone one by one, and its wood turns black.
const vec3 CHARCOAL = vec3(0.02, 0.017, 0.016);
const vec3 FLARE = vec3(5.0, 1.0, 0.06);

// From 0, as the flames come to a height, to 1 when all is burnt there. They are deeper in a taller plant.
float scorch_of(float climbed_m, float height_m) { return clamp((climbed_m - max(height_m, 0.0)) / (7.0 + 1.2 * height_m), 0.0, 1.0); }

// `when` is the point of the scorch, from 0 to 1, at which this part is used up.
float flare_heat(float scorch, float when) { return step(1e-4, scorch) * clamp(1.0 - 3.0 * abs(when - scorch), 0.0, 1.0) * step(scorch, 0.999); }

float char_share(float scorch) { return min(3.0 * scorch, 1.0); }
