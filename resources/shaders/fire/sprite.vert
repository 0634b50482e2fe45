// A flame's particle, a billboard of flame, a puff of smoke, or part of an explosion or a cloud of dust.
// A particle's whole life follows from its index and the clock, so nothing is kept from frame to frame.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/lighting.glsl"
#include "fire/firelight.glsl"
#include "overlays/ramps.glsl"
#include "common/random.glsl"
#include "fire/flames.glsl"
in vec2 a_corner;  // of an octagon round a billow; a flame takes the square round that
in vec4 a_place;  // the emitter's middle; the form
in vec4 a_size;   // half of it; its turn
in vec4 a_state;  // strength; the flames' height, or soot; a number of its own; the particle's index
in vec4 a_air;    // the wind; how many particles; what burns and its tier, or an age
uniform mat3 u_rays;
uniform vec2 u_smoke_fade;  // smoke fades away between these many of its radii from the eye
out vec4 v_corner;  // then how far ahead it is, and one over the depth in which it fades into the picture
out vec4 v_noise;   // two positions in u_billows
flat out vec4 v_form;    // 1 for flame; its opacity; and a flame's heat and erosion, or the direction to the sun
flat out vec4 v_lit;     // smoke in the sun, or a flame's tint; how soft its edge is
flat out vec3 v_shaded;
flat out vec3 v_glow;

const float PARTICLE = 0.0, BILLBOARD = 1.0, PUFF = 2.0, FIREBALL = 3.0;
const float SOOT_S = 3.2;  // the life of the one particle in sixteen that is smoke
const float OBJECT = 0.0, PLANT = 2.0;

struct Card { vec3 middle; vec3 right; vec3 up; float soft_m; };

vec3 rotate_y(vec3 offset) { return vec3(mat2(cos(a_size.w), sin(a_size.w), -sin(a_size.w), cos(a_size.w)) * offset.xz, offset.y).xzy; }

Card flame() {
    float kind = floor(a_air.w / 4.0), strength = a_state.x;
    bool is_billboard = a_place.w == BILLBOARD;
    float flame_m = a_state.y * (kind == OBJECT ? sqrt(strength) : 0.12 + 0.88 * strength * strength);
    vec3 wind = vec3(a_air.x, 0.0, a_air.y) / (5.0 + length(a_air.xy));
    vec4 own_random = random4(vec3(997.0 * a_state.z, a_state.w, 0.0));
    float lives = CLOCK_S / (0.62 + 0.2 * sqrt(a_state.y)) * (0.85 + 0.3 * own_random.y) + own_random.x;
    float age = fract(lives);
    vec4 life_random = is_billboard ? own_random : random4(vec3(997.0 * a_state.z, a_state.w, mod(floor(lives), 64.0) + 1.0));

    vec3 spot = is_billboard ? vec3(0.0, -1.0, 0.0) : 2.0 * life_random.xyz - 1.0;
    if (kind == OBJECT && !is_billboard) spot.y = 2.0 * sqrt(life_random.y) - 1.0;
    if (kind != OBJECT) spot.xz *= 1.15 - 0.3 * abs(spot.zx) - (kind == PLANT && !is_billboard ? 0.3 + 0.35 * spot.y : 0.0);
    vec3 foot = a_place.xyz + rotate_y(spot * a_size.xyz);
    if (kind != OBJECT && kind != PLANT) foot.y = height_at(foot.xz / u_spacing);

    vec3 toward = -normalize(sight(foot - EYE));
    vec3 right = normalize(vec3(toward.z, 0.0, -toward.x) + 1e-5 * u_rays[0]);
    vec3 lean = (is_billboard ? 0.5 : 0.7) * wind;
    vec3 up = normalize(mix(vec3(0.0, 1.0, 0.0), cross(toward, right), 0.6)) + lean;
    vec3 rise = up;
    if (IS_TOP_VIEW) {  // a tongue lies flat over what burns, and points downwind, or in a calm any way
        rise = vec3(0.0, 1.0, 0.0) + lean;
        up = normalize(wind + 0.3 * vec3(own_random.z - 0.5, 0.0, own_random.w - 0.5));
        right = cross(up, toward);
    }
    vec2 half_m;
    if (is_billboard) {
        vec3 side = abs(vec3(dot(right, rotate_y(vec3(1.0, 0.0, 0.0))), 0.0, dot(right, rotate_y(vec3(0.0, 0.0, 1.0)))));
        half_m = vec2(1.1 * dot(side, a_size.xyz) + 0.3 * flame_m, 1.1 * a_size.y + (kind == OBJECT ? 0.7 : 0.85) * flame_m);
        half_m.y = max(half_m.y, min(0.3 * half_m.x * strength, 2.0 * PIXEL_ANGLE * length(sight(foot - EYE))));
        foot += 0.78 * half_m.y * rise + toward * (kind == OBJECT ? 0.3 : 0.6 * a_size.x);
        if (IS_TOP_VIEW) half_m.y = 1.4 * dot(side.zyx, a_size.xyz) + 0.4 * flame_m;  // it covers the footprint
        v_noise.xy = sign(a_corner) * half_m / vec2(2.6, 5.2) / (0.4 + 0.7 * flame_m);
        v_form.zw = vec2(0.5 + 0.35 * strength, 0.14 + 0.12 * float(kind == OBJECT) + 0.3 * (1.0 - strength));
    } else {
        float face_m2 = 4.0 * max(a_size.x * a_size.z, max(a_size.x, a_size.z) * a_size.y);
        float radius_m = min(0.62 * sqrt((face_m2 + 0.6 * flame_m * flame_m) / a_air.z) * (kind == OBJECT ? 1.0 : 1.15), 0.5 * flame_m) * (0.45 + 1.1 * life_random.w * life_random.w);
        half_m = radius_m * vec2(1.0 - 0.25 * age, 1.8 + 0.7 * age);
        v_noise.xy = sign(a_corner) * vec2(0.17, 0.13) * clamp(0.6 + 0.6 * radius_m, 0.8, 1.6);
        v_form.zw = vec2((0.6 + 0.4 * strength) * (1.1 - 0.65 * age) * (kind == OBJECT ? 0.85 : 1.0), 0.12 + 0.6 * age * age + 0.2 * own_random.z);
        foot += rise * (0.55 * half_m.y + (kind == OBJECT ? 0.85 : 0.65) * flame_m * age * (0.5 + 0.5 * age) * life_random.w) + 0.35 * toward;
    }
    if (IS_TOP_VIEW) foot += 0.25 * half_m.y * up;  // a tongue is brightest below its middle
    float rising = CLOCK_S * (is_billboard ? 0.75 * inversesqrt(0.5 + a_state.y) : 0.33);
    v_noise = vec4(v_noise.xy + life_random.zw - vec2(0.0, rising), 0.55 * v_noise.xy + life_random.xy - vec2(0.0, 0.7 * rising));
    float shown = min(8.0 * strength, 1.0) * (is_billboard ? 0.9 : 0.8 * min(7.0 * age, 1.0) * min(5.0 - 5.0 * age, 1.0));
    v_form.xy = vec2(1.0, shown * transmittance(distance(foot, EYE)));
    v_lit = vec4(to_linear(swatch(TIER_RAMP, a_air.w - 4.0 * kind)), u_flame_params.z);
    v_shaded = v_glow = vec3(0.0);
    return Card(foot, right * half_m.x, up * half_m.y, 0.25 + 0.15 * half_m.x);
}

Card smoke() {
    vec4 own_random = random4(vec3(997.0 * a_state.z, a_state.w, 3.0));
    float age_s = a_air.w, soot = a_state.y, radius_m = 1.25 * a_size.x, blazing = 0.0;
    float opacity = 1.0 - exp(-0.9 * a_state.x * (0.5 + 0.5 * soot) * min(0.25 + age_s / 7.0, 1.0));
    vec3 middle = a_place.xyz;
    float exposed = a_place.w == PUFF ? clamp(1.9 * a_size.w - 0.35, 0.1, 1.0) : 0.7;  // the top of a plume shades the rest
    if (a_place.w == PARTICLE) {
        float flame_m = a_state.y * sqrt(a_state.x), share = fract(CLOCK_S / SOOT_S + own_random.x);
        age_s = SOOT_S * share;
        soot = a_air.w < 4.0 ? 1.0 : min(0.2 * a_state.y, 1.0);
        middle += rotate_y((2.0 * own_random.yzw - 1.0) * a_size.xyz * vec3(1.0, 0.0, 1.0)) + vec3(0.0, a_size.y + 0.6 * flame_m, 0.0);
        middle += age_s * vec3(0.35 * a_air.x, 0.5 + 0.55 * flame_m, 0.35 * a_air.y);
        radius_m = (0.45 + 0.22 * flame_m) * (0.7 + 1.6 * share);
        opacity = u_flame_params.w * (0.16 + 0.3 * soot) * a_state.x * min(5.0 * share, 1.0) * (1.0 - share) * min(a_state.y / 1.2, 1.0);
    }
    vec3 albedo = mix(vec3(0.74, 0.72, 0.7), vec3(0.05, 0.045, 0.042), min(soot * mix(0.45, 1.1, exp(-age_s / 30.0)) * (0.72 + 0.4 * own_random.z), 1.0));
    if (a_place.w > PUFF) {
        bool is_ball = a_place.w == FIREBALL;
        float out_share = 1.0 - exp(-(is_ball ? 7.0 : 1.8) * age_s - 0.25);
        vec3 direction = normalize(vec3(own_random.x - 0.5, (is_ball ? 0.8 : 0.1) * own_random.y, own_random.z - 0.5)) * (0.25 + 0.75 * own_random.w);
        middle += 0.8 * a_size.x * out_share * direction + age_s * vec3(0.3 * a_air.x, is_ball ? 1.5 + 5.0 * direction.y : 0.7, 0.3 * a_air.y);
        radius_m = a_size.x * (0.55 * out_share + 0.05 * age_s);
        opacity = (is_ball ? 0.95 : 0.4) * smoothstep(0.0, 0.8, a_state.x);
        albedo = is_ball ? vec3(0.06) : vec3(0.42, 0.34, 0.26);
        blazing = is_ball ? exp(-age_s * age_s * (1.2 + 3.0 * own_random.w)) : 0.0;
    }
    vec3 ray = sight(middle - EYE);
    float away_m = length(ray);
    float ahead = dot(ray, u_rays[2]);
    ray /= away_m;
    opacity *= smoothstep(u_smoke_fade.x, u_smoke_fade.y, ahead / radius_m);

    vec2 cell = middle.xz / u_spacing;
    float lift_m = max(middle.y - max(height_at(cell), 0.0), 0.0);
    float sunlit = mix(relief_at(cell).sunlight, 1.0, min(lift_m / 120.0, 1.0));
    float backlit = max(dot(ray, u_sun), 0.0);
    vec3 ambient = albedo * (0.6 + 0.6 * exposed) * (0.75 * u_skylight + vec3(0.07, 0.06, 0.05) * u_sunlight.g);
    v_shaded = add_haze(ambient, ray, away_m);
    v_lit = vec4(add_haze(ambient * 1.6 + albedo * sunlit * exposed * u_sunlight * (0.6 + 0.25 * backlit), ray, away_m), 0.3 + 0.6 * min(age_s / 50.0, 1.0) + 0.3 * (1.0 - soot));
    v_glow = firelight(middle, vec3(0.0)) * (0.1 + 0.2 * albedo) / (1.0 + lift_m * lift_m / (200.0 + 1.5 * away_m)) + 2.2 * blazing * flame_light(blazing);

    float turn = 6.283 * own_random.x + (own_random.y - 0.5) * (0.16 * age_s + 0.1 * CLOCK_S);
    mat2 spin = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    v_noise = vec4(a_corner * 0.27 + own_random.zw + 0.004 * CLOCK_S, spin * a_corner * 0.2 + own_random.xy - vec2(0.0, 0.012 * age_s));
    v_form = vec4(0.0, opacity, normalize(vec2(dot(u_sun, u_rays[0]), dot(u_sun, u_rays[1]) + 0.3)));
    return Card(middle, u_rays[0] * radius_m, u_rays[1] * radius_m, 1.2 * radius_m);
}

void main() {
    Card card;
    bool is_soot = a_place.w == PARTICLE && mod(a_state.w, 16.0) > 14.5;
    bool is_flame = a_place.w < PUFF && !is_soot;
    if (is_flame) card = flame();
    else card = smoke();
    vec2 at = is_flame ? sign(a_corner) : a_corner;
    vec3 position = card.middle + at.x * card.right + at.y * card.up;
    vec4 corner = project(position);
    v_form.y *= smoothstep(0.4, 1.8, project(card.middle).w);
    v_corner = vec4(at, depth_m(position) - 0.5 * card.soft_m, 1.0 / card.soft_m);
    gl_Position = vec4(corner.xy, corner.w - 0.4, corner.w);
}
