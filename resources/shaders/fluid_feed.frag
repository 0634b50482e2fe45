// What the burn map gives the fluid.
#include "view.glsl"
#include "layers.glsl"
#include "air.glsl"
#include "pixel.glsl"
#include "mottle.glsl"
#include "fluid.glsl"
#include "fuel.glsl"
varying vec2 v_uv;

void main() {
    vec2 place = u_fluid.xy + u_fluid.z * v_uv;
    vec2 cell = place / u_spacing;
    vec2 burning = burning_at(cell + fray(fine_noise(place, broad_noise(place)), spark_noise(place)));
    float heavy = smoothstep(25.0, 120.0, burning.y);
    gl_FragColor = vec4(burning.x * vec3(1.0, mix(0.8, 1.2, heavy), mix(0.35, 0.8, heavy)), max(height_at(cell), 0.0) - u_fluid_ground_m);
}
