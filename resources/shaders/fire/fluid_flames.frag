// Ray-marches the fluid's flames and smoke. The ray runs back from the scene through level layers over the ground,
// each of which reads the fields further along it: parallax gives the flat fluid its height.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "fire/fluid/fluid.glsl"
#include "fire/firelight.glsl"
#include "common/unproject.glsl"
#include "fire/flames.glsl"
uniform float u_flame_layers;
out vec4 o_colour;

const float TOP_M = 1.0;
const float SMOKE_TOP_M = 1.45;

void main() {
    vec2 on_screen = gl_FragCoord.xy * u_flame_params.xy;
    vec3 ray = ray_at(on_screen);
    vec3 position = scene_position(on_screen, 5000.0);
    vec2 uv = fluid_uv(position.xz);
    vec2 back = -ray.xz / u_fluid.z;
    float ground_m = texture(u_feed, uv).w;
    float above_m = max(position.y - u_fluid_ground_m - ground_m, 0.0);
    float climb = max(-ray.y - 0.5 * (texture(u_feed, uv + 2.0 * back).w - ground_m), 0.07);  // over the ground, on the way back
    float edge = fluid_edge(uv) * fade_out(0.6 * TOP_M, TOP_M, above_m);
    // Layers are staggered from pixel to pixel. Where they are few that would show as a weave, so it is done in tongues.
    float jitter = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.005837))));
    jitter = u_flame_layers > 16.0 ? jitter : 3.0 * texture(u_billows, position.xz / 1.7 + vec2(0.0, 0.1 * CLOCK_S)).a - 1.0;
    vec2 lean = 0.22 * velocity_at(uv) / u_fluid.z;

    vec4 colour = vec4(0.0);
    float layers = edge * glow_at(position.xz) > 0.004 ? u_flame_layers : 0.0;  // a software renderer can leave a loop early
    for (float layer = 0.0; layer < layers; layer++) {
        float height_m = mix(above_m, TOP_M, (layer + 0.2 + 0.45 * jitter) / u_flame_layers);
        vec2 at = uv + back * (height_m - above_m) / climb - lean * height_m * height_m;
        vec4 fields = texture(u_fields, at);
        vec2 spot = u_fluid.xy + u_fluid.z * at;
        float lick = texture(u_billows, spot / 3.6 + vec2(0.09, 0.05) * (height_m - 2.2 * CLOCK_S)).a;
        lick += 0.6 * texture(u_billows, spot.yx / 1.9 + vec2(-0.1, 0.13) * (height_m - 2.6 * CLOCK_S)).a - 0.3;
        float heat = clamp(2.2 * (lick - 0.74 + 0.4 * fields.z) - 0.75 * height_m * fields.z / (fields.w + 0.02), 0.0, 1.0) * min(8.0 * fields.z, 1.0);
        float alpha = edge * min(6.0 * heat, 1.0) * min((3.5 + 0.6 / climb) / u_flame_layers, 0.8);
        colour = mix(colour, vec4(flame_light(heat), 0.8), alpha);
    }

    vec3 lit = 0.2 * u_sunlight + 0.75 * u_skylight;
    for (float layer = 0.0; layer < 2.0 * u_flame_params.w * step(0.001, edge); layer++) {
        vec2 at = uv + back * min((mix(0.7, SMOKE_TOP_M, 0.5 * (layer + jitter)) - above_m) / climb, 0.8 * distance(position, EYE));
        vec4 fields = texture(u_fields, at);
        float smoke = edge * (1.0 - exp(-0.08 * (fields.x + 2.0 * fields.y))) * fade_out(0.0, 0.7, fields.z);
        colour = mix(colour, vec4(0.4 * lit + 0.15 * FIRELIGHT * fields.y, 1.0), smoke);
    }
    o_colour = colour;
}
