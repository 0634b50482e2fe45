// Sky, clouds, the sun or the moon, and stars, wherever the picture is still empty.
#include "common/view.glsl"
#include "common/lighting.glsl"
#include "common/noise.glsl"
uniform mat3 u_rays;  // right, up and forward
uniform vec2 u_half_view;
uniform vec3 u_disc;
in vec2 v_uv;
out vec4 o_colour;

const float CLOUD_M = 2200.0;

void main() {
    vec3 ray = normalize(u_rays * vec3((2.0 * v_uv - 1.0) * u_half_view, 1.0));
    float up = max(ray.y, 1e-3);
    vec4 clouds = noise(ray.xz * CLOUD_M / (up + 0.04) + 12.0 * CLOCK_S, 52000.0);
    float cloud = smoothstep(0.04, 0.3, clouds.x) * smoothstep(0.012, 0.1, up);

    float from_disc = 1.0 - dot(ray, u_disc);
    vec3 air = sky(vec3(ray.x, up, ray.z)) + u_sunlight * (7.0 * fade_out(1.4e-4, 1.9e-4, from_disc) + 0.5 / (1.0 + 700.0 * from_disc));
    vec3 cell = floor(ray * 420.0);
    float star = step(0.9975, fract(dot(fract(cell * 0.1031), fract(cell.yzx * 0.0973) + 19.19) * 43.7)) * clamp(1.0 - 14.0 * u_zenith.b, 0.0, 1.0);
    air += star * up * fade_out(0.1, 0.5, length(ray * 420.0 - cell - 0.5));

    vec3 lit = 0.3 * u_sunlight + 0.55 * horizon(ray) + 0.6 * u_skylight;
    o_colour = vec4(finish_without_haze(mix(air, lit * (1.0 - 1.1 * max(clouds.x - 0.12, 0.0)), 0.8 * cloud)), 0.0);
}
