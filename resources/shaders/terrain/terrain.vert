// One patch of terrain, with a wall down to the sea at the island's rim.
#include "terrain/patch.glsl"
out vec3 v_position;
out float v_wall;
#ifdef STREAM_OVERLAYS
out float v_level;
#endif

void main() {
    vec2 last = u_samples - 1.0;
    float morph;
    vec2 cell = patch_cell(morph);
    float on_rim = step(min(min(cell.x, cell.y), min(last.x - cell.x, last.y - cell.y)), 0.0);
    float height = max(height_at(cell), 0.0);
    v_wall = a_vertex.z * on_rim * height;
    v_position = vec3(cell.x * u_spacing, height - v_wall, cell.y * u_spacing);
#ifdef STREAM_OVERLAYS
    v_level = log2(a_patch.z) + morph;
#endif
    gl_Position = project(v_position);
}
