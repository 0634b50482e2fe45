// A person, an animal or a game's building, lit by the sun, the sky and the fire.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "fire/firelight.glsl"
varying vec3 v_ray;
varying vec4 v_paint;

void main() {
    vec3 normal = normalize(cross(dFdx(v_ray), dFdy(v_ray)));
    vec3 light = u_sunlight * (max(dot(normal, u_sun), 0.0) * v_paint.a + 0.13) + u_skylight * (1.2 + 0.3 * normal.y);
    light += firelight(EYE + v_ray, normal);
    gl_FragColor = vec4(tone_map(add_haze(to_linear(v_paint.rgb) * light, normalize(v_ray), length(v_ray))), 0.0);
}
