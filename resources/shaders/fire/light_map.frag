// The light map before it is blurred: the fluid's reaction, shrunk; and in the design view, the burn map beyond it.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "fire/fluid/fluid.glsl"
#include "fire/ground_intensity.glsl"
uniform vec3 u_window;
uniform vec3 u_light_sources;  // the fluid; the burn map; and a texel's width
in vec2 v_uv;
out vec4 o_colour;

void main() {
    float light = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 position = u_window.xy + u_window.z * (v_uv + u_light_sources.z * vec2(0.25 * float(tap) - 0.375, fract(0.618 * float(tap) + 0.25) - 0.5));
        vec2 uv = fluid_uv(position);
        float near = u_light_sources.x * fluid_edge(uv);
        float far = u_light_sources.y * (1.0 + u_window.z / 700.0) * intensity_at(position / u_spacing).x * (0.85 + 0.15 * sin(9.0 * CLOCK_S + 0.3 * position.x + 0.2 * position.y));
        light += 0.25 * (near > 0.0 ? mix(far, texture(u_fields, uv).z, near) : far);
    }
    o_colour = vec4(0.6 * light);
}
