// Another island, from its overview. What lies under the sea is laid on it, as the island's shallows.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "backdrop/water.glsl"
in vec3 a_place;
in vec3 a_normal;
in vec3 a_colour;
out vec4 v_land;  // a is the height
out vec4 v_water;

void main() {
    vec3 position = vec3(a_place.x, max(a_place.y, 0.0), a_place.z);
    vec3 ray = sight(position - EYE);
    float distance_m = length(ray);
    ray /= distance_m;
    vec3 light = 0.85 * u_sunlight * max(dot(a_normal, u_sun), 0.0) + u_skylight * (0.6 + 0.4 * a_normal.y);
    v_land = vec4(finish(to_linear(a_colour) * light, position), a_place.y);
    float depth = sqrt(max(-a_place.y, 0.0) / 40.0);
    vec3 water = mix(water_colour(depth) * light_in_water(1.0), sky(ray), fresnel(-ray.y));
    v_water = vec4(finish_without_haze(add_haze(water, ray, SEA_HAZE * distance_m)), fade_out(0.35, 0.8, depth));
    gl_Position = project(position);
}
