// One patch of terrain, which morphs into its parent's grid toward the end of its reach (CDLOD).
#include "common/view.glsl"
#include "terrain/layers.glsl"
in vec3 a_vertex;  // column and row in the patch; 1 on the skirt
in vec3 a_patch;   // first column and row; samples a quad
uniform vec2 u_reach;     // of the finest level; and the samples between the parent's vertices
out vec3 v_position;
out float v_wall;
#ifdef STREAM_OVERLAYS
out float v_level;
#endif

void main() {
    vec2 last = u_samples - 1.0;
    vec2 cell = a_patch.xy + a_vertex.xy * a_patch.z;
    float away = length(vec3(min(cell, last) * u_spacing - EYE.xz, LOD_HEIGHT_M)) / (u_reach.x * a_patch.z);
    float morph = clamp((away - 0.82) / 0.17, 0.0, 1.0);
    vec2 slide = mod(a_vertex.xy, u_reach.y) * a_patch.z * (1.0 - step(last, cell));
    cell = min(cell - slide * morph, last);

    float on_rim = step(min(min(cell.x, cell.y), min(last.x - cell.x, last.y - cell.y)), 0.0);
    float height = max(height_at(cell), 0.0);
    v_wall = a_vertex.z * on_rim * height;
    v_position = vec3(cell.x * u_spacing, height - v_wall, cell.y * u_spacing);
#ifdef STREAM_OVERLAYS
    v_level = log2(a_patch.z) + morph;
#endif
    gl_Position = project(v_position);
}
