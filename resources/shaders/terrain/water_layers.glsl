// Samples the island's rivers, lakes and holes. Only an island that has some has these textures.
#include "terrain/layers.glsl"
uniform sampler2D u_near_water;  // depth above DRY_DEPTH_M; flow east and south in m/s; 1 under water and -1 in a hole
uniform sampler2D u_far_water;   // all but the depth are means of the samples from a texel's own to the next texel's
uniform float u_far_step;

const float DRY_DEPTH_M = -1.0;

float water_depth_at(vec2 cell) { return lookup(u_near_water, u_far_water, cell).r + DRY_DEPTH_M; }

vec4 near_water_at(vec2 cell) { return textureLod(u_near_water, (clamp(cell, vec2(0.0), u_samples - 1.0) + 0.5) * u_near_texel, 0.0); }

vec4 far_water_at(vec2 cell) { return textureLod(u_far_water, (cell - 0.5 * u_far_step + 0.5) * u_far_window.xy + u_far_window.zw, 0.0); }
