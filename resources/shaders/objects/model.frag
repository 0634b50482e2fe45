// A prop or building in its own materials, which scorch, crack, glow and burn through. Alpha carries how much the pixel glows.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/noise.glsl"
#include "fire/burning_ground.glsl"
#include "vegetation/scorch.glsl"
#include "overlays/ramps.glsl"
#include "overlays/tint.glsl"
#include "models/material.glsl"
#include "models/spots.glsl"
#include "objects/charring.glsl"
#include "objects/highlight.glsl"
uniform vec4 u_layer_overlays;
in vec3 v_ray;
flat in vec4 v_state;
in vec3 v_light;
out vec4 o_colour;

#ifdef FIRE
in vec4 v_within;

const vec2 SCALE_M = vec2(0.62, 0.36);  // charcoal cracks into scales of about this size
const vec3 SCORCHED = vec3(0.42, 0.24, 0.11);

// Burns a material, and returns its heat.
float burn(inout MaterialPoint material) {
    float intensity = v_state.x, used = v_state.y;
    float pixel_m = length(sight(v_ray)) * PIXEL_ANGLE;
    vec2 spot = spot_on_box(v_within.xyz);
    vec4 grain = noise(spot, 26.0);
    vec2 grid = (spot + 0.45 * grain.zw + 1.1 * grain.xy) / SCALE_M;
    grid.x += 0.43 * floor(grid.y);
    vec2 from_edge = (0.5 - abs(fract(grid) - 0.5)) * SCALE_M;
    vec2 id = floor(grid);
    float scale = fract(43.7585 * fract(dot(id, vec2(0.1731, 0.7548)) * (1.3 + id.x * 0.0713)));
    float crack = clamp(1.0 - (min(from_edge.x, from_edge.y) - 0.012) / pixel_m, 0.0, 1.0) * detail_fade(0.3, pixel_m);

    Charring charring = charring_at(spot, grain, v_within.w, crack, intensity, used);
    material.point.albedo *= mix(vec3(1.0), SCORCHED, min(20.0 * used, 1.0) * smoothstep(-0.45, 0.05, charring.burnt));
    blacken(material, CHARCOAL * (1.2 + 1.2 * scale) * (1.0 - 0.6 * crack), charring.blackness);
    material.is_hole = material.is_hole || is_burnt_through(scale, grain, used);
    return charring.heat * (0.62 + 0.38 * max(crack, min(2.5 * used, 1.0)));  // the first patches only smoulder
}
#endif

void main() {
    MaterialPoint material = material_at(v_ray);
    float heat = 0.0;
#ifdef FIRE
    heat = burn(material);
#endif
    ShadingPoint point = material.point;
    point.occlusion *= 1.15 * v_light.y;
    point.sunlight = v_light.x;
    vec3 finished = finish(shade(point) + material.emission + flame_colour(heat), point.position);

    vec3 colour = to_display(finished);
    colour = mix(colour, tint_colour(v_state.w) * (0.8 + 0.25 * dot(point.normal, vec3(-0.5, 0.8, 0.3))), u_layer_overlays.w);
    colour = mix(colour, SELECTED, max(0.3 * v_light.z, 0.26 * v_state.z * v_state.z));
    o_colour = vec4(overlaid(finished, colour), heat * (1.0 - u_layer_overlays.w));
    if (material.is_hole) discard;
}
