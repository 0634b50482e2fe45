// One patch of terrain, which morphs into its parent's grid toward the end of its reach (CDLOD).
#include "common/view.glsl"
#include "terrain/layers.glsl"
in vec3 a_vertex;  // column and row in the patch; 1 on the skirt
in vec3 a_patch;   // first column and row; samples a quad
uniform vec2 u_reach;     // of the finest level; and the samples between the parent's vertices

// The cell at which this vertex stands, and how far it has morphed.
vec2 patch_cell(out float morph) {
    vec2 last = u_samples - 1.0;
    vec2 cell = a_patch.xy + a_vertex.xy * a_patch.z;
    float away = length(vec3(min(cell, last) * u_spacing - EYE.xz, LOD_HEIGHT_M)) / (u_reach.x * a_patch.z);
    morph = clamp((away - 0.82) / 0.17, 0.0, 1.0);
    vec2 slide = mod(a_vertex.xy, u_reach.y) * a_patch.z * (1.0 - step(last, cell));
    return min(cell - slide * morph, last);
}
