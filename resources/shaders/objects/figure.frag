// A person, an animal or a game's building, lit by the sun, the sky and the fire.
#include "common/view.glsl"
#include "common/shading.glsl"
in vec3 v_ray;
in vec4 v_paint;
out vec4 o_colour;

void main() {
    vec3 normal = normalize(cross(dFdx(v_ray), dFdy(v_ray)));
    ShadingPoint point = shading_point(EYE + v_ray, normal, to_linear(v_paint.rgb));
    point.occlusion = 1.75;  // more than all of the sky, so that a figure stands out
    point.sunlight = v_paint.a;
    point.face_normal = vec3(0.0);
    o_colour = vec4(finish(shade(point), point.position), 0.0);
}
