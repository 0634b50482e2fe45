// A patch of ground: its materials, and the front, coals and char of its burn map.
shader_type spatial;
render_mode world_vertex_coords, specular_disabled;

#include "common.gdshaderinc"
#include "burn_map.gdshaderinc"

uniform sampler2D height : filter_linear, repeat_disable;
uniform sampler2D materials : filter_nearest, repeat_disable;
uniform sampler2D palette : filter_nearest;  // colour, and burn time
uniform sampler2D noise_map : filter_linear_mipmap, repeat_enable;
uniform vec3 land_window;  // as burn_window, for the height and the materials
uniform vec2 land_end;  // the world's x and z past which nothing is drawn
varying vec3 place;

float height_at(vec2 texel) { return textureLod(height, (texel + 0.5) / vec2(textureSize(height, 0)), 0.0).r; }

vec4 noise(vec2 at, float size_m) { return texture(noise_map, at / size_m) - 0.5; }

vec4 material_at(vec2 texel) {
	float index = texelFetch(materials, clamp(ivec2(texel), ivec2(0), textureSize(materials, 0) - 1), 0).r;
	return texelFetch(palette, ivec2(int(255.0 * index + 0.5), 0), 0);
}

void vertex() {
	vec2 first = MODEL_MATRIX[3].xz;
	vec2 within = clamp(VERTEX.xz, first, min(first + MODEL_MATRIX[0].x, land_end));
	float skirt_m = 0.03 * MODEL_MATRIX[0].x * step(0.02, distance(within, VERTEX.xz));
	VERTEX = vec3(within.x, height_at((within - land_window.xy) * land_window.z) - skirt_m, within.y);
	place = VERTEX;
}

void fragment() {
	vec2 texel = (place.xz - land_window.xy) * land_window.z;
	vec2 rise = vec2(height_at(texel + vec2(1.0, 0.0)) - height_at(texel - vec2(1.0, 0.0)), height_at(texel + vec2(0.0, 1.0)) - height_at(texel - vec2(0.0, 1.0)));
	vec4 broad = noise(place.xz, 620.0), fine = noise(place.xz + 9.0 * broad.xy, 67.0), sparks = noise(place.zx, 23.0);
	vec3 normal = normalize(vec3(-rise.x * land_window.z, 2.0, -rise.y * land_window.z));
	vec4 grain = noise(normal.y < 0.65 ? vec2(0.015 * (place.x + 0.6 * place.z), 0.06 * place.y) : place.xz, 4.3);
	vec2 fray = clamp(2.0 * fine.zw + 1.2 * fine.xy + 0.5 * sparks.zw, -0.6, 0.6);  // turns stair steps into ragged edges

	vec2 low = floor(texel + fray), share = smoothstep(0.2, 0.8, texel + fray - low);
	vec4 ground = mix(
		mix(material_at(low), material_at(low + vec2(1.0, 0.0)), share.x),
		mix(material_at(low + vec2(0.0, 1.0)), material_at(low + 1.0), share.x), share.y);
	vec3 albedo = linear(ground.rgb) * (1.0 + 0.5 * broad.x + 0.4 * fine.x + 0.26 * sparks.x + 0.3 * grain.x + 0.3 * grain.z);
	albedo *= 1.0 + vec3(0.3, 0.0, -0.26) * (broad.y + 0.5 * fine.y);

	vec2 fire = arrival_between(burn_texel(place.xz) + fray);
	float age_s = now_s - fire.x, progress = max(age_s / ground.a, 0.0), left = max(1.0 - progress, 0.0);
	float caught = smoothstep(0.35, 0.6, fire.y) * smoothstep(0.0, 0.6, age_s);
	float flicker = noise(place.xz + vec2(0.31, 0.23) * now_s, 90.0).w;
	float coals = 0.4 * grain.w + 0.45 * grain.x + 0.55 * sparks.z + 0.35 * fine.w - 0.2;
	float afar = smoothstep(35.0, 110.0, length(VERTEX));  // there no flames stand above it
	float flames = left * mix(clamp(0.05 + 2.0 * coals + 0.5 * flicker, 0.0, 0.5), 0.95 + 1.6 * (flicker + fine.w), afar);
	float dying = 1.0 / (1.0 + 0.55 * progress);
	float embers = clamp(2.0 * coals + 0.5 * flicker + 0.9 * dying - 0.42, 0.0, 0.5 * dying) * clamp(3.0 - 0.3 * progress, 0.0, 1.0);
	vec3 charred = vec3(0.022 + 0.05 * clamp(0.25 + 1.8 * broad.y + 1.2 * fine.y + 0.6 * grain.z, 0.0, 1.0));

	ALBEDO = shown(mix(albedo, charred, caught));
	EMISSION = shown(glow(caught * clamp(max(flames, embers), 0.0, 1.0)));
	NORMAL = mat3(VIEW_MATRIX) * normalize(normal + 0.22 * vec3(fine.x, 0.0, fine.y));
}
