// The fluid's reaction, temperature, density, velocity and light, side by side, with north at the top.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "fire/fluid/fluid.glsl"
#include "fire/firelight.glsl"
uniform float u_fluid_awake;
in vec2 v_uv;
out vec4 o_colour;

const float PITCH = 102.0 / 96.0;  // as PanelPass lays them out

void main() {
    float across = v_uv.x * (4.0 * PITCH + 1.0) / PITCH;
    float which = floor(across);
    vec2 uv = vec2(fract(across) * PITCH, 1.0 - v_uv.y);
    vec4 fields = texture(u_fields, uv);
    vec2 velocity = velocity_at(uv);
    vec3 colour = which < 0.5 ? fields.z * vec3(2.0, 0.9, 0.2)
        : which < 1.5 ? fields.y * vec3(1.8, 0.45, 0.6)
        : which < 2.5 ? vec3(1.0 - exp(-fields.x))
        : which < 3.5 ? vec3(0.5 + 0.07 * velocity, 0.5)
        : sqrt(2.5 * FIRELIGHT * glow_at(u_fluid.xy + u_fluid.z * uv));
    float viewpoint = step(length(uv - 0.5), 0.025);
    o_colour = vec4(u_fluid_awake > 0.5 ? mix(colour, vec3(0.25, 0.88, 0.82), viewpoint) : vec3(0.04), step(uv.x, 1.0));
}
