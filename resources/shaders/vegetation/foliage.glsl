// How a plant is coloured, lit and scorched, whether it is a mesh or an impostor.

// A pseudo-random number for a plant. Its rotation is the one number that differs from plant to plant.
float plant_random(float turn) { return fract(turn * 40.7); }

vec3 tint_of(float turn) { return (0.86 + 0.28 * plant_random(turn)) * (1.0 + vec3(0.2, 0.0, -0.2) * (fract(turn * 17.3) - 0.5)); }

// The sunlight, the ground's shadow and the occlusion of a ShadingPoint. `in_crown` is 0 near the ground, and 1 well above it.
vec3 plant_exposure(vec2 foot, Relief relief, float in_crown) {
    float shadow = ground_shadow_at(foot + 2.5 * u_sun.xz, relief.cover) * (1.0 - 0.85 * in_crown);
    return vec3(relief.sunlight, shadow, (0.55 + relief.openness) * (1.0 - 0.2 * relief.cover * (1.0 - in_crown)));
}

// How high the flames have climbed, from the time at which the burn map has the plant's own sample catch.
// They go on rising past its top, and so also tell how long ago each part caught.
uniform float u_climb_m_s;

float climbed_m(vec2 cell, float combustibility) {
    Arrival arrival = arrival_at(floor(cell + 0.5));
    return step(0.5, arrival.reached) * max(PLAYHEAD_S - arrival.time, 0.0) * u_climb_m_s * combustibility;
}
