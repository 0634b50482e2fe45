// The reaction over a small square.
#include "fluid.glsl"
uniform vec3 u_window;
varying vec2 v_uv;

void main() { gl_FragColor = vec4(texture2D(u_fields, fluid_uv(u_window.xy + u_window.z * v_uv)).z); }
