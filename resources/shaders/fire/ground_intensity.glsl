// How hard the ground burns, from 0 to 1, and its burn time. It flares up, and dies down before it is burnt out.
vec2 intensity_at(vec2 cell) {
    Arrival arrival = arrival_at(cell);
    float burn_s = ground_at(cell).burn_s;
    float age_s = PLAYHEAD_S - arrival.time;
    float left = clamp(1.0 - age_s / burn_s, 0.0, 1.0);
    float on_island = step(0.0, min(min(cell.x, cell.y), min(u_samples.x - 1.0 - cell.x, u_samples.y - 1.0 - cell.y)));
    return vec2(on_island * smoothstep(0.35, 0.6, arrival.reached) * clamp(4.0 * age_s + 1.0, 0.0, 1.0) * left * left, burn_s);
}
