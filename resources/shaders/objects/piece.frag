// Planks, shingles and straw, which blacken, glow and burn into holes. Alpha carries how much the pixel glows.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/shading.glsl"
#include "common/noise.glsl"
#include "fire/burning_ground.glsl"
#include "vegetation/scorch.glsl"
#include "overlays/ramps.glsl"
#include "overlays/tint.glsl"
#include "objects/charring.glsl"
#include "objects/highlight.glsl"
uniform vec4 u_layer_overlays;
in vec3 v_ray;
in vec4 v_local;
in vec3 v_scale;
in vec4 v_size;
in vec4 v_paint;
in vec4 v_state;
in vec3 v_light;
out vec4 o_colour;

const float SIDING = 1.0, BOARDS = 2.0, SHINGLES = 3.0, STRAW = 4.0, PANES = 5.0, STAVES = 6.0, SPOKES = 7.0;

float random(vec2 id) { return fract(43.7585 * fract(dot(id, vec2(0.1731, 0.7548)) * (1.3 + id.x * 0.0713) + v_paint.a)); }

bool is(float finish) { return abs(v_size.w - finish) < 0.5; }

void main() {
    float distance_m = length(sight(v_ray));
    float pixel_m = distance_m * PIXEL_ANGLE;
    float pattern_pixel_m = 3.0 * pixel_m / (v_scale.x + v_scale.y + v_scale.z);  // the pattern is scaled with the piece
    vec3 normal = normalize(cross(dFdx(v_ray), dFdy(v_ray)));
    vec3 at = v_local.xyz;
    vec2 uv = v_local.w < 0.5 ? at.xy : v_local.w < 1.5 ? at.zy : v_local.w < 2.5 ? at.zx : vec2(0.5 * v_size.x * atan(at.z, at.x), at.y);

    vec2 board = is(SIDING) ? vec2(3.1, 0.3) : is(SHINGLES) ? vec2(0.62, 0.5) : is(PANES) ? vec2(0.5, 0.625) : vec2(0.3, 40.0);
    vec2 grid = uv / board;
    grid.x += is(SIDING) || is(SHINGLES) ? 0.43 * floor(grid.y) : 0.0;
    vec2 from_edge = (0.5 - abs(fract(grid) - 0.5)) * board;
    float plank = random(floor(grid));
    float seam = clamp(1.0 - (min(from_edge.x, from_edge.y) - 0.012) / pattern_pixel_m, 0.0, 1.0) * detail_fade(0.3, pattern_pixel_m);
    vec2 spot = uv + 37.0 * v_paint.a;
    vec4 grain = noise(spot * (is(STRAW) ? vec2(5.0, 0.7) : vec2(1.0)), 26.0);

    vec3 albedo = to_linear(v_paint.rgb) * (1.0 + 0.4 * grain.x);
    if (is(PANES)) albedo = mix(albedo * (1.0 + 0.9 * at.y), vec3(0.7, 0.65, 0.52), seam);
    else if (is(STRAW)) albedo *= 1.0 + 0.8 * grain.z * detail_fade(0.3, pattern_pixel_m);
    else if (v_size.w > 0.5) albedo *= (1.0 + 0.4 * (plank - 0.5) * detail_fade(0.9, pattern_pixel_m)) * (1.0 - 0.5 * seam);
    if (is(STAVES) && abs(abs(at.y / v_size.y - 0.5) - 0.3) < 0.045) albedo = vec3(0.05);

    float intensity = v_state.x, used = v_state.y;
    Charring charring = charring_at(spot, grain, at.y / v_size.y, seam, intensity, used);
    float blackness = charring.blackness, heat = charring.heat;
    heat = max(heat, is(PANES) ? sqrt(intensity) * (0.75 + charring.flicker) : 0.0);
    albedo = mix(albedo, CHARCOAL * (1.0 + 1.8 * plank), blackness);

    ShadingPoint point = shading_point(EYE + v_ray, normal, albedo);
    point.roughness = is(PANES) ? max(0.25, max(seam, blackness)) : 1.0;
    point.occlusion = 1.15 * v_light.y;
    point.sunlight = v_light.x;
    vec3 finished = finish(shade(point) + flame_colour(heat), point.position);

    vec3 colour = to_display(finished);
    colour = mix(colour, tint_colour(v_state.w) * (0.8 + 0.25 * dot(normal, vec3(-0.5, 0.8, 0.3))), u_layer_overlays.w);
    vec3 inside = v_scale * (0.5 * v_size.xyz - abs(at - vec3(0.0, 0.5 * v_size.y, 0.0)));
    float from_rim = inside.x + inside.y + inside.z - min(inside.x, min(inside.y, inside.z)) - max(inside.x, max(inside.y, inside.z));
    float rim = clamp(1.6 - from_rim / pixel_m, 0.0, 1.0) * step(1.6, max(v_size.x, max(v_size.y, v_size.z))) * step(v_local.w, 2.5);
    colour = mix(colour, SELECTED, max(0.3 * v_light.z, max(0.26 * v_state.z * v_state.z, 0.85 * rim * step(0.1, v_state.z))));
    o_colour = vec4(overlaid(finished, colour), heat * (1.0 - u_layer_overlays.w));

    vec2 hub = at.zy - vec2(0.0, 0.5 * v_size.y);
    float out_share = 2.0 * length(hub) / v_size.y;
    bool between_spokes = is(SPOKES) && out_share > 0.2 && out_share < 0.8 && fract(1.591 * atan(hub.y, hub.x)) > 0.25;
    bool is_hole = v_size.w > 0.5 && is_burnt_through(plank, grain, used);
    if (between_spokes || is_hole) discard;
}
