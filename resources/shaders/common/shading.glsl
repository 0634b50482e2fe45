// Lights a point of a surface with the sun, the sky and the fire. The low tier has no highlights or reflections.
#include "common/lighting.glsl"
#include "common/shadows.glsl"
#include "fire/firelight.glsl"

struct ShadingPoint {
    vec3 position;
    vec3 normal;          // of unit length, with any normal map applied
    vec3 albedo;          // linear
    float metallic;
    float roughness;      // perceptual, as in glTF
    float occlusion;      // the share of the sky's light that arrives: about 1 in the open
    float translucency;   // 1 for leaves, which some sunlight comes through
    float sunlight;       // the share of the sun that the hills let by: Relief.sunlight
    float ground_shadow;  // the share of that which is hidden where no depth map tells: see ground_shadow_at
    vec3 face_normal;     // the triangle's own normal, for the shadow's bias; 0 for what casts no shadow
    float self_shadow_m;  // casters nearer than this are ignored, for what casts with another mesh than it is drawn with
    bool firelit;         // a constant false compiles the firelight out
};

// A matte point in the open. Set the other fields on the result.
ShadingPoint shading_point(vec3 position, vec3 normal, vec3 albedo) {
    return ShadingPoint(position, normal, albedo, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, normal, 0.0, true);
}

// The sky's light, and sunlight that has bounced off the ground.
vec3 ambient_light(float upward, float occlusion) { return u_skylight * occlusion * (0.72 + 0.28 * upward) + u_sunlight * (0.085 - 0.03 * upward); }

float diffuse_share(float toward_light, float translucency) { return max(mix(toward_light, 0.82 * toward_light + 0.12, translucency), 0.0); }

#ifndef LOW_TIER
// Cook-Torrance with GGX, Hammon's form of Smith's visibility and Schlick's Fresnel, times pi and the light's cosine.
vec3 highlight(vec3 normal, vec3 view, vec3 light, float roughness, vec3 reflectance) {
    vec3 halfway = normalize(view + light + 1e-6);
    float n_l = max(dot(normal, light), 0.0), n_v = max(dot(normal, view), 1e-3), n_h = max(dot(normal, halfway), 0.0);
    float alpha = max(roughness * roughness, 0.01);
    float spread = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    vec3 fresnel = mix(reflectance, vec3(min(50.0 * reflectance.g, 1.0)), pow(clamp(1.0 - dot(view, halfway), 1e-4, 1.0), 5.0));
    return spread * spread * visibility * n_l * fresnel;
}

// The light that is mirrored. It fades from a non-metal as that gets rough, so a matte thing is the same on both tiers.
vec3 specular_light(ShadingPoint point, vec3 sun, vec3 ambient) {
    vec3 view = -normalize(sight(point.position - EYE));
    float alpha = point.roughness * point.roughness;
    float gloss = 1.0 - alpha * alpha;
    vec3 reflectance = mix(vec3(0.04), point.albedo, point.metallic);
    vec3 direct = sun * highlight(point.normal, view, u_sun, point.roughness, reflectance);
    if (point.firelit && HAS_FIRELIGHT) {
        direct += firelight(point.position, vec3(0.0)) * highlight(point.normal, view, toward_fire(point.position), max(point.roughness, 0.35), reflectance);
    }
    vec3 mirrored = reflect(-view, point.normal);
    vec3 surroundings = mix(sky(mirrored) * min(point.occlusion, 1.0), ambient, max(point.roughness, smoothstep(0.0, 0.2, -mirrored.y)));
    float grazing = pow(clamp(1.0 - dot(point.normal, view), 1e-4, 1.0), 5.0);
    vec3 indirect = surroundings * mix(reflectance, max(reflectance, 1.0 - point.roughness), grazing);
    return (direct + indirect) * mix(gloss, 1.0, point.metallic);
}
#endif

// The light that leaves a point toward the eye. Add any that it gives off itself, and pass the sum to `finish`.
vec3 shade(ShadingPoint point) {
#ifdef LOW_TIER
    float shadow = point.ground_shadow;
#else
    float shadow = cascade_shadow(point.position + point.self_shadow_m * u_sun, point.face_normal, point.ground_shadow);
#endif
    vec3 sun = u_sunlight * point.sunlight * (1.0 - shadow);
    vec3 ambient = ambient_light(point.normal.y, point.occlusion);
    if (point.firelit) ambient += firelight(point.position, point.normal);
    vec3 light = point.albedo * (sun * diffuse_share(dot(point.normal, u_sun), point.translucency) + ambient);
#ifndef LOW_TIER
    if (point.roughness < 1.0 || point.metallic > 0.0) light = light * (1.0 - point.metallic) + specular_light(point, sun, ambient);
#endif
    return light;
}
