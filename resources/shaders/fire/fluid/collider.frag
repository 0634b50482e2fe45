// Copies the fluid's reaction over a small square, to be read back as the flames' collider.
#include "fire/fluid/fluid.glsl"
uniform vec3 u_window;
varying vec2 v_uv;

void main() { gl_FragColor = vec4(texture2D(u_fields, fluid_uv(u_window.xy + u_window.z * v_uv)).z); }
