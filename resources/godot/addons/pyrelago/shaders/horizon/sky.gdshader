// The editor's sky, without its clouds and stars. Colours are linear.
shader_type sky;

#include "../common.gdshaderinc"

uniform vec3 toward_light;
uniform vec3 toward_disc;
uniform vec3 direct;
uniform vec3 zenith;
uniform vec3 horizon;
uniform vec3 sun_glow;
uniform vec3 haze;  // what the land and the sea fade into

void sky() {
	float toward_sun = 0.5 + 0.5 * dot(EYEDIR, toward_light);
	float from_disc = 1.0 - dot(EYEDIR, toward_disc);
	vec3 air = mix(zenith, mix(horizon, sun_glow, pow(max(toward_sun, 0.0), 3.0)), pow(1.0 - clamp(EYEDIR.y, 0.0, 1.0), 6.0));
	air = mix(haze, air, 1.0 - exp(-30.0 * max(EYEDIR.y, 0.0)));
	if (EYEDIR.y > 0.0) air += direct * (7.0 * (1.0 - smoothstep(1.4e-4, 1.9e-4, from_disc)) + 0.5 / (1.0 + 700.0 * from_disc));
	COLOR = shown(air);
}
