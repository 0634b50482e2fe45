// Copies the fluid's reaction over a small square, to be read back as the flames' collider.
#include "fire/fluid/fluid.glsl"
uniform vec3 u_window;
in vec2 v_uv;
out vec4 o_colour;

void main() { o_colour = vec4(texture(u_fields, fluid_uv(u_window.xy + u_window.z * v_uv)).z); }
