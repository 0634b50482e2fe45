// Lights a plant, whether for each corner or for each pixel.
#include "common/shading.glsl"
#include "vegetation/scorch.glsl"

// `exposure` is from plant_exposure. The result is finished, and its alpha is how much it glows.
vec4 plant_colour(ShadingPoint point, vec3 exposure, float heat) {
    point.translucency = 1.0;
    point.sunlight = exposure.x;
    point.ground_shadow = exposure.y;
    point.occlusion = exposure.z;
#ifndef FIRE
    point.firelit = false;
#endif
    return vec4(finish(shade(point) + FLARE * heat * heat, point.position), heat);
}
