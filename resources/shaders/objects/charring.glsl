// How a burning object's surface blackens in patches, glows at their edges and in its seams, and burns through.
#include "common/view.glsl"
#include "common/noise.glsl"

struct Charring {
    float blackness;
    float heat;
    float flicker;
    float burnt;  // above 0 where it is black, and just below that where it is about to be
};

// `spot` is in metres across the surface, and `used` is the share of the fuel that is gone.
Charring charring_at(vec2 spot, vec4 grain, float height_share, float seam, float intensity, float used) {
    vec4 patches = noise(spot, 75.0);
    float burnt = 3.4 * used - 0.5 + 1.3 * patches.w + 0.7 * grain.y - 0.25 * height_share;
    float blackness = step(1e-4, used) * smoothstep(0.0, 0.25, burnt);
    float lick = noise(vec2(spot.x, 0.4 * spot.y - 0.7 * PLAYHEAD_S), 44.0).z;
    float edge = step(1e-4, used) * clamp(1.0 - 7.0 * abs(burnt - 0.1), 0.0, 1.0);
    float coals = 0.12 * intensity - 0.22 * used + 0.45 * lick + 0.7 * patches.z + 0.4 * grain.z + seam * (0.22 + 1.3 * patches.w);
    float heat = sqrt(intensity) * clamp(max(edge * (0.55 + lick), blackness * coals), 0.0, 1.0);
    return Charring(blackness, heat, lick, burnt);
}

// `plank` is a random number for each of the pieces that fall out whole.
bool is_burnt_through(float plank, vec4 grain, float used) {
    return 0.6 * plank + grain.y + 0.2 < 1.05 * (used - 0.45) * step(0.45, used) - step(used, 0.45);
}
