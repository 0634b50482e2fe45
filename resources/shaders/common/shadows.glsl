// Reads the shadows of the plants and objects near the camera: a map of the ground on the low tier, and otherwise cascades of depth maps.
#include "common/view.glsl"
uniform vec4 u_shadow_window;  // the middle of the ground that is covered, one over its width, and how far from the eye it can be trusted

const float WOODS_SHADOW = 0.66;

float shadow_trust(vec2 position) { return clamp((u_shadow_window.w - distance(position, EYE.xz)) / 70.0, 0.0, 1.0); }

#ifdef LOW_TIER
uniform sampler2D u_shadow_map;

// How much of the sun is hidden from the ground. Beyond the map, the cover of the woods stands in for it.
float ground_shadow_at(vec2 position, float cover) {
    float shadow = texture(u_shadow_map, (position - u_shadow_window.xy) * u_shadow_window.z + 0.5).a;
    return mix(WOODS_SHADOW * cover, 0.78 * shadow, shadow_trust(position));
}
#else
uniform sampler2DArrayShadow u_shadow_cascades;
uniform vec4 u_cascades[3];  // the middle and the radius of each, smallest first
uniform int u_cascade_count;
uniform mat3 u_sun_axes;  // right, up, and toward the sun

const float CASCADE_DEPTH_M = 2000.0;  // either side of the middle
const float SHADOW_OPACITY = 0.86;  // the rest stands in for light that bounces off sunlit things nearby

float ground_shadow_at(vec2 position, float cover) { return WOODS_SHADOW * cover; }

// From -1 to 1 along each axis of the cascade's box.
vec3 in_cascade(vec3 position, vec4 cascade) { return (position - cascade.xyz) * u_sun_axes / vec3(cascade.ww, -CASCADE_DEPTH_M); }

// Four bilinear comparisons, which make a tent filter three texels wide.
float filtered_shadow(vec3 place, int layer, float texel) {
    float lit = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 offset = texel * (vec2(tap & 1, tap >> 1) - 0.5);
        lit += texture(u_shadow_cascades, vec4(place.xy + offset, float(layer), place.z));
    }
    return 1.0 - 0.25 * lit;
}

// How much of the sun is hidden. Each cascade fades into the next, and the last into `fallback`.
// The lookup moves off the face by as much as the filter reaches, or the face would shadow itself.
float cascade_shadow(vec3 position, vec3 face_normal, float fallback) {
    float texel = 1.0 / float(textureSize(u_shadow_cascades, 0).x);
    vec3 offset_texels = 2.1 * face_normal * length(cross(face_normal, u_sun_axes[2])) + 0.4 * u_sun_axes[2];
    float trust = shadow_trust(position.xz);
    float left = trust;
    float shadow = 0.0;
    for (int layer = 0; layer < u_cascade_count && left > 0.0; layer++) {
        vec4 cascade = u_cascades[layer];
        vec3 place = in_cascade(position + 2.0 * cascade.w * texel * offset_texels, cascade);
        float outward = max(max(abs(place.x), abs(place.y)), distance(position.xz, cascade.xz) / cascade.w);
        float weight = left * clamp(9.9 - 10.0 * outward, 0.0, 1.0);
        if (weight > 0.0) shadow += weight * filtered_shadow(0.5 + 0.5 * place, layer, texel);
        left -= weight;
    }
    return SHADOW_OPACITY * shadow + fallback * (1.0 - trust + left);
}
#endif
