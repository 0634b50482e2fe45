// Rivers and lakes, in the sea's colours: clear at the shore, with ripples that drift downstream, and white where steep.
#include "common/view.glsl"
#include "terrain/water_layers.glsl"
#include "common/shading.glsl"
#include "common/noise.glsl"
#include "backdrop/water.glsl"
#include "overlays/brush_ring.glsl"
#include "overlays/grid.glsl"
in vec3 v_position;
out vec4 o_colour;

const float DRIFT_S = 1.6;       // how long a copy of the noise is carried along before it has faded out
const float FAR_DEPTH_M = 1.1;   // from afar, a river is too narrow for its depth to be known
const vec3 FRESH = vec3(0.92, 0.86, 0.9);
const vec3 FOAM = vec3(1.25, 1.42, 1.5);

// Two copies of the noise are carried along the flow, and each starts again while the other is at its strongest.
vec4 drifting(vec2 position, vec2 flow, float size, float phase) {
    vec2 ages = fract(phase + vec2(0.0, 0.5)) - 0.5;
    vec2 shares = 1.0 - 2.0 * abs(ages);
    vec4 sum = shares.x * noise(position - flow * DRIFT_S * ages.x, size) + shares.y * noise(position - flow * DRIFT_S * ages.y + 0.37 * size, size);
    return sum * inversesqrt(dot(shares, shares));
}

void main() {
    vec3 ray = sight(v_position - EYE);
    float distance_m = length(ray);
    ray /= distance_m;
    vec2 position = v_position.xz;
    vec2 cell = position / u_spacing;
    float pixel_m = sqrt(length(dFdx(v_position)) * length(dFdy(v_position)));
    float detail = detail_at(cell);
    vec4 far = far_water_at(cell);
    vec4 near = detail > 0.0 ? near_water_at(cell) : vec4(0.0);
    float near_depth_m = near.r + DRY_DEPTH_M;
    float blur_m = max(fwidth(near_depth_m), 0.02);
    float wet = mix(smoothstep(0.04, 0.55, far.a), smoothstep(-0.5 * blur_m, blur_m, near_depth_m) * step(-0.5, near.a), detail);
    float under_m = mix(max(far.r + DRY_DEPTH_M, FAR_DEPTH_M), max(near_depth_m, min(0.25 * pixel_m, FAR_DEPTH_M)), detail);
    vec2 flow = mix(far.gb, near.gb, detail);
    float speed = length(flow);
    float rapids = smoothstep(3.0, 6.0, speed);
    Relief relief = relief_at(cell);

    vec4 broad = noise(position, 410.0);
    float phase = CLOCK_S / DRIFT_S + 2.0 * broad.z;
    vec2 drift = 0.6 * flow + vec2(0.2, 0.12);
    vec4 ripples = drifting(position + 6.0 * broad.xy, drift, 31.0, phase);
    vec4 glints = drifting(position.yx + 1.2 * ripples.xy, drift.yx, 19.0, phase + 0.25);
    vec4 swell = drifting(position * vec2(0.7, 1.0) + 15.0 * broad.yx, 1.5 * drift, 83.0, phase + 0.13);
    vec2 tilt = (0.11 + 0.05 * speed) * (ripples.zw * detail_fade(1.8, pixel_m) + 0.5 * glints.zw * detail_fade(0.9, pixel_m));
    tilt += 0.1 * swell.zw * detail_fade(4.0, pixel_m) + 0.05 * broad.zw * detail_fade(14.0, pixel_m) + 0.004 * speed * flow;
    vec3 normal = normalize(vec3(tilt.x, 1.0, tilt.y));
    vec3 mirrored = reflect(ray, normal);

    float shadow = ground_shadow_at(position, 0.0);
#ifndef LOW_TIER
    shadow = cascade_shadow(v_position, vec3(0.0), shadow);
#endif
    float sunlight = relief.sunlight * (1.0 - 0.7 * shadow);
    vec3 light = light_in_water(sunlight);
    float caustics = clamp(1.0 - 13.0 * abs(glints.z - 0.6 * ripples.w), 0.0, 1.0) * detail_fade(0.7, pixel_m);
    vec3 water = FRESH * water_colour(sqrt(under_m / 15.0) * (1.0 + 0.12 * broad.x)) * light;
    water *= 1.0 + 1.1 * tilt.x + 0.5 * caustics * caustics * fade_out(0.3, 2.5, under_m) * sunlight;
    float mirror = fresnel(-dot(ray, normal));
    water = mix(water, sky(mirrored), mirror) + 0.12 * firelight(v_position, normal);
    water += u_sunlight * pow(max(dot(mirrored, u_sun), 0.0), 700.0) * 1.5 * sunlight;

    // Foam is drawn out along the flow, by adding what is a little way upstream and downstream.
    vec2 along = 0.55 * flow / max(speed, 0.1);
    float streaks = ripples.z + drifting(position + 6.0 * broad.xy + along, drift, 31.0, phase).z + drifting(position + 6.0 * broad.xy - along, drift, 31.0, phase).z;
    float lace = 0.55 * streaks * detail_fade(2.2, pixel_m) + 0.5 * glints.w * detail_fade(0.9, pixel_m);
    float churn = lace + 1.1 * swell.w * detail_fade(6.0, pixel_m) + 0.7 * broad.w + 0.25 * min(under_m, 1.0);
    float white = smoothstep(-0.1, 0.55, churn + 0.8 * rapids - 0.86) * smoothstep(1.2, 3.0, speed);
    float rim = fade_out(0.02, 0.1, near_depth_m + 0.12 * lace) * detail * detail_fade(1.5, pixel_m);
    float foam = max(0.9 * white, 0.4 * rim);
    water = mix(water, FOAM * light, foam);

    float opacity = max(mix(1.0 - 0.8 * exp(-2.4 * under_m), 1.0, min(2.0 * mirror, 1.0)), foam);
    opacity *= wet * smoothstep(0.0, 0.2, v_position.y);  // the sea takes over at a river's mouth
    vec3 finished = finish(water, v_position);
    o_colour = vec4(overlaid(finished, with_brush_ring(with_grid(to_display(finished), position, 0.6), position)), opacity);
    if (opacity < 0.004) discard;
}
