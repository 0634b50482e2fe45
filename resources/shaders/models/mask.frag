// Writes white wherever an imported model has no hole, in a shadow map or the selection's mask.
#include "models/holes.glsl"
out vec4 o_colour;

void main() {
    o_colour = vec4(1.0);
    if (is_hole(base_colour().a)) discard;
}
