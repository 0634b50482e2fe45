// Bakes impostors: one corner of a prototype, seen from the south and above, in its cell of the atlas.
#include "vegetation/atlas.glsl"
in float a_corner;
in vec4 a_cell;  // radius, height, slot, view
in float a_meshlet;
out vec4 v_colour;

void main() {
    Corner corner = corner_of(a_meshlet, a_corner);
    vec2 pitch = vec2(cos(a_cell.w * VIEW_STEP), sin(a_cell.w * VIEW_STEP));
    mat3 axes = mat3(1.0, 0.0, 0.0, 0.0, pitch.x, -pitch.y, 0.0, pitch.y, pitch.x);  // right, up, toward the eye
    vec3 seen = (vec3(corner.position.x, max(corner.position.y, 0.0) - 0.5 * a_cell.y, corner.position.z)) * axes;
    vec2 uv = atlas_uv(a_cell.z, a_cell.w, seen.xy / half_extent(a_cell.xy, pitch));
    gl_Position = vec4(2.0 * uv - 1.0, -seen.z / (a_cell.x + a_cell.y), 1.0);
#ifdef COLOURS
    v_colour = vec4(corner.colour, 1.0);
#else
    v_colour = vec4(0.5 + 0.5 * corner.normal, corner.leafy);
#endif
}
