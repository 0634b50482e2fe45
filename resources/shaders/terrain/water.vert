// A patch of terrain, lifted to the surface of the water on it.
#include "terrain/patch.glsl"
#include "terrain/water_layers.glsl"
out vec3 v_position;

void main() {
    float morph;
    vec2 cell = patch_cell(morph);
    v_position = vec3(cell.x * u_spacing, max(height_at(cell) + max(water_depth_at(cell), 0.0), 0.0), cell.y * u_spacing);
    gl_Position = project(nearer(v_position, 0.002));
}
