// Draws the burning ground into the fluid's feed texture.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/lighting.glsl"
#include "common/noise.glsl"
#include "terrain/ground_noise.glsl"
#include "fire/fluid/fluid.glsl"
#include "fire/ground_intensity.glsl"
in vec2 v_uv;
out vec4 o_colour;

void main() {
    vec2 position = u_fluid.xy + u_fluid.z * v_uv;
    vec2 cell = position / u_spacing;
    vec2 burning = intensity_at(cell + edge_jitter(fine_noise(position, broad_noise(position)), spark_noise(position)));
    float heavy = smoothstep(25.0, 120.0, burning.y);
    o_colour = vec4(burning.x * vec3(1.0, mix(0.8, 1.2, heavy), mix(0.35, 0.8, heavy)), max(height_at(cell), 0.0) - u_fluid_ground_m);
}
