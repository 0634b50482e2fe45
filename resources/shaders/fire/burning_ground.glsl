// The look of burning ground: a bright front, embers behind it, and then char.

struct Burning { float charred; float heat; float firelight; };

vec3 flame_colour(float heat) {
    return heat * mix(vec3(1.9, 0.05, 0.002), vec3(8.0, 2.0, 0.14), heat * heat);
}

// `grain` is still noise that decides where embers linger; `flicker` is moving noise.
Burning burning(Arrival arrival, float burn_s, float grain, float flicker, float distance_m) {
    float fuel = smoothstep(0.35, 0.6, arrival.reached);
    float pixel_s = clamp(fwidth(arrival.time), 1e-3, burn_s);
    float age_s = PLAYHEAD_S - arrival.time;
    float caught = fuel * clamp(age_s / pixel_s + 0.5, 0.0, 1.0);
    float progress = age_s / burn_s;
    float burn_map = clamp(progress, 0.0, 1.0);

    float flames = (1.0 - burn_map) * (0.95 + 1.1 * flicker * (0.3 + 2.0 * burn_map));
    flames *= mix(1.0, 0.55 + 1.1 * grain, smoothstep(14.0, 60.0, age_s));  // fuel that burns long breaks into patches
    float close = fade_out(25.0, 420.0, distance_m);  // there the flames stand above it, and the ground is only coals
    flames = mix(flames, (1.0 - burn_map) * clamp(0.05 + 2.0 * grain + 0.5 * flicker, 0.0, 0.5) + 0.3 * fade_out(0.0, 0.5, age_s), close);
    float far_front = 1.0 - age_s / (3.0 * pixel_s);  // a thin front stays a few pixels wide from any distance
    float dying = 1.0 / (1.0 + 0.55 * max(progress, 0.0));
    float embers = clamp(2.0 * grain + 0.5 * flicker + 0.9 * dying - 0.42, 0.0, 0.75 * dying) * clamp(3.0 - 0.3 * progress, 0.0, 1.0);
    embers *= 1.0 - 0.3 * close;
    float heat = clamp(max(max(flames, far_front), embers), 0.0, 1.0);
    float coming = clamp(1.0 + age_s / (9.0 * pixel_s + 4.0), 0.0, 1.0);
    return Burning(caught, caught * heat, fuel * (1.0 - caught) * coming * coming);
}
