// The light map before it is blurred: the fluid's reaction, shrunk; and in the design view, the burn map beyond it.
#include "view.glsl"
#include "layers.glsl"
#include "fluid.glsl"
#include "fuel.glsl"
uniform vec3 u_window;
uniform vec3 u_lit_by;  // the fluid; the burn map; and a texel's width
varying vec2 v_uv;

void main() {
    float light = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 place = u_window.xy + u_window.z * (v_uv + u_lit_by.z * vec2(0.25 * float(tap) - 0.375, fract(0.618 * float(tap) + 0.25) - 0.5));
        vec2 uv = fluid_uv(place);
        float near = u_lit_by.x * fluid_edge(uv);
        float far = u_lit_by.y * (1.0 + u_window.z / 700.0) * burning_at(place / u_spacing).x * (0.85 + 0.15 * sin(9.0 * CLOCK_S + 0.3 * place.x + 0.2 * place.y));
        light += 0.25 * (near > 0.0 ? mix(far, texture2D(u_fields, uv).z, near) : far);
    }
    gl_FragColor = vec4(0.6 * light);
}
