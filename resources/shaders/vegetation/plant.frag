// A plant's mesh, without the leaves that have burnt away. The low tier has lit it already, in plant.vert.
#include "vegetation/plant_light.glsl"
in vec4 v_colour;
#ifndef LOW_TIER
in vec3 v_ray;
in vec3 v_normal;
in vec3 v_exposure;
#endif
#ifdef FIRE
in float v_left;
#endif
out vec4 o_colour;

const float SWAY_M = 0.45;  // a plant casts its shadow from where it is at rest

void main() {
#if defined(SHADOW)
    o_colour = vec4(1.0);
#elif defined(LOW_TIER)
    o_colour = v_colour;
#else
    ShadingPoint point = shading_point(EYE + v_ray, normalize(v_normal), v_colour.rgb);
    point.face_normal = normalize(cross(dFdx(v_ray), dFdy(v_ray)));
    point.self_shadow_m = SWAY_M;
    o_colour = plant_colour(point, v_exposure, v_colour.a);
#endif
#ifdef FIRE
    if (v_left < 0.0) discard;
#endif
}
