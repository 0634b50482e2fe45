// Lights a plant, whether for each corner or for each pixel.
#include "common/shading.glsl"
#include "vegetation/scorch.glsl"

// The light that leaves a plant. `exposure` is from plant_exposure.
vec3 plant_light(ShadingPoint point, vec3 exposure, float heat) {
    point.translucency = 1.0;
    point.sunlight = exposure.x;
    point.ground_shadow = exposure.y;
    point.occlusion = exposure.z;
#ifndef FIRE
    point.firelit = false;
#endif
    return shade(point) + FLARE * heat * heat;
}

// The same, finished. Its alpha is how much it glows.
vec4 plant_colour(ShadingPoint point, vec3 exposure, float heat) { return vec4(finish(plant_light(point, exposure, heat), point.position), heat); }
