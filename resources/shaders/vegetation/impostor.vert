// A billboard that faces the eye, or with SHADOW the sun, with the plant's impostor that was baked from the nearest pitch.
#include "common/view.glsl"
#include "terrain/layers.glsl"
#include "common/shading.glsl"
#include "common/shadow_caster.glsl"
#include "vegetation/atlas.glsl"
#include "vegetation/foliage.glsl"
in vec2 a_corner;
in vec4 a_foot;  // x, y, z, turn
in vec4 a_size;  // radius, height, slot plus 0.9 of its combustibility, and how far this tree stands in for its neighbours too
out vec4 v_uv;  // then how high the flames have climbed, and how high this point is
#ifdef LOW_TIER
flat out vec3 v_sun;
out vec3 v_direct;
out vec3 v_ambient;
flat out vec4 v_haze;
#else
out vec4 v_position;  // and the plant's radius
flat out vec4 v_axes;      // x and z of the impostor's right, and of its front
flat out vec3 v_tint;
out vec3 v_exposure;
#endif
#ifdef FIRE
out float v_trunk;  // between -1 and 1 on the trunk
#endif

void main() {
    vec2 cell = a_foot.xz / u_spacing;
    Relief relief = relief_at(cell);
    vec2 size = a_size.xy * (1.0 + vec2(0.75, 0.1) * a_size.w * relief.cover);
    vec3 middle = a_foot.xyz + vec3(0.0, 0.5 * size.y, 0.0);
    vec3 toward = -sight(middle - EYE);
    float distance_m = length(toward);
#ifdef SHADOW
    toward = u_sun;
#else
    toward /= distance_m;
#endif
    vec2 level = normalize(toward.xz + 1e-6 * vec2(-sin(a_foot.w), cos(a_foot.w)));  // from straight above, it turns as its mesh does
    vec2 pitch = vec2(length(toward.xz), max(toward.y, 0.0));
    vec3 right = vec3(level.y, 0.0, -level.x);
    vec2 reach = a_corner * half_extent(size, pitch);
    vec3 position = middle + reach.x * right + reach.y * cross(toward, right);
#ifdef SHADOW
    float behind_m = min(size.x, 0.7 * max(position.y - a_foot.y, 0.0) / u_sun.y);  // so that it does not shadow its own plant
    gl_Position = shadow_clip(position - behind_m * u_sun, position.y - a_foot.y);
    distance_m = 0.0;
#else
    gl_Position = project(nearer(position, min(size.x / distance_m, 0.5)));  // so that a slope does not cut it
#endif

    float view = floor(asin(min(pitch.y, 1.0)) / VIEW_STEP + 0.35 + 0.3 * plant_random(a_foot.w));
    float flip = a_foot.w > 3.14 ? -1.0 : 1.0;
    v_uv = vec4(atlas_uv(floor(a_size.z), view, a_corner * vec2(flip, 1.0)), 0.0, a_size.y * (0.5 + 0.5 * a_corner.y * pitch.x));
#ifdef FIRE
    v_trunk = a_size.y > 4.0 && a_size.z < u_first_imported_slot ? reach.x / max(0.018 * a_size.y, 0.45 * PIXEL_ANGLE * distance_m) : 9.0;
    v_uv.z = climbed_m(cell, fract(a_size.z) / 0.9);
#endif
    float in_crown = clamp((size.y * (0.6 + 0.4 * a_corner.y) - 1.5) / 4.5, 0.0, 1.0);
    vec3 exposure = plant_exposure(a_foot.xz, relief, in_crown);
    vec3 tint = tint_of(a_foot.w);
#ifdef LOW_TIER
    v_sun = vec3(flip * dot(u_sun, right), u_sun.y, dot(u_sun.xz, level));
    v_direct = tint * u_sunlight * exposure.x * (1.0 - exposure.y);
    v_ambient = tint * ambient_light(0.5, exposure.z) / 0.86;  // impostor.frag scales it by the normal
#ifdef FIRE
    v_ambient += tint * firelight(a_foot.xyz, toward);
#endif
    float clear = transmittance(distance_m);
    v_haze = vec4(horizon(-toward) * (1.0 - clear), clear);
#else
    v_position = vec4(position, size.x);
    v_axes = vec4(flip * right.xz, level);
    v_tint = tint;
    v_exposure = exposure;
#endif
}
