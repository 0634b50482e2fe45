// The dark under a hole. It is far behind the ground, so that a cave's meshes show, yet in front of the sea.
#include "common/view.glsl"
#include "terrain/water_layers.glsl"
#include "common/lighting.glsl"
#include "overlays/brush_ring.glsl"
in vec3 v_position;
out vec4 o_colour;

const float VOID_M = 150.0;
const float WALL_M = 7.0;  // how far in the hole's sides are lit
const int WALL_STEPS = 6;
const vec3 WALL = vec3(0.085, 0.06, 0.043);
const vec3 DARK = vec3(0.003, 0.003, 0.004);

void main() {
    vec3 ray = normalize(sight(v_position - EYE));
    vec2 cell = v_position.xz / u_spacing;
    float detail = detail_at(cell);
    float hole = max(detail > 0.0 ? -near_water_at(cell).a : 0.0, detail < 1.0 ? -far_water_at(cell).a : 0.0);

    // The sooner the line of sight passes under solid ground, the higher up a side it would meet.
    float lit = 0.0, open = 1.0;
    for (int tap = 1; tap <= WALL_STEPS; tap++) {
        vec2 further = cell + ray.xz * (WALL_M * float(tap) / float(WALL_STEPS)) / u_spacing;
        open = min(open, clamp(-1.5 * near_water_at(further).a, 0.0, 1.0));
        lit += (1.0 - open) / float(WALL_STEPS);
    }
    vec3 light = mix(DARK, WALL * (u_skylight + 0.3 * u_sunlight), detail > 0.0 ? detail * lit * lit : 0.0);
    vec3 finished = finish(light, v_position);
    o_colour = vec4(overlaid(finished, with_brush_ring(to_display(finished), v_position.xz)), 0.0);
    vec4 behind = project(v_position + ray * min(VOID_M, 0.95 * v_position.y / max(-ray.y, 1e-3)));
    gl_FragDepth = min(0.5 + 0.5 * behind.z / behind.w, 0.9999999);
    if (hole <= 0.0 || v_position.y <= 0.0) discard;
}
