// An imported model's metallic-roughness material at one pixel. The low tier has only its colour and its emission.
#include "common/shading.glsl"
#include "models/holes.glsl"
in vec3 v_vertex_colour;
in vec3 v_normal;
#ifndef LOW_TIER
flat in vec3 v_factors;
#endif
#ifdef MAPS
uniform sampler2D u_normal_map;
uniform sampler2D u_metallic_roughness_map;
uniform sampler2D u_occlusion_map;
uniform sampler2D u_emission_map;
#endif

struct MaterialPoint { ShadingPoint point; vec3 emission; bool is_hole; };

vec3 unit_or(vec3 vector, vec3 fallback) { return dot(vector, vector) > 1e-30 ? normalize(vector) : fallback; }

#if defined(MAPS) && !defined(LOW_TIER)
// The tangent frame comes from how the position and the texture coordinates change across the screen. Green is up the image, and v runs down it.
vec3 with_normal_map(vec3 normal, vec3 ray) {
    vec2 uv_x = dFdx(v_uv), uv_y = dFdy(v_uv);
    vec3 ray_x = dFdx(ray), ray_y = dFdy(ray);
    float handedness = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    vec3 along_u = handedness * (ray_x * uv_y.y - ray_y * uv_x.y);
    vec3 along_v = handedness * (ray_y * uv_x.x - ray_x * uv_y.x);
    vec3 tangent = unit_or(along_u - normal * dot(along_u, normal), vec3(0.0));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= -sign(dot(bitangent, along_v));
    vec3 mapped = 2.0 * texture(u_normal_map, v_uv).xyz - 1.0;
    return unit_or(mat3(tangent, bitangent, normal) * (mapped * vec3(v_factors.zz, 1.0)), normal);
}
#endif

// `ray` is from the eye to the point.
MaterialPoint material_at(vec3 ray) {
    vec4 colour = base_colour();
    vec3 face_normal = unit_or(cross(dFdx(ray), dFdy(ray)), vec3(0.0, 1.0, 0.0));
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 normal = unit_or(v_normal, side * face_normal);
#if defined(MAPS) && !defined(LOW_TIER)
    normal = with_normal_map(normal, ray);
#endif
    ShadingPoint point = shading_point(EYE + ray, side * normal, colour.rgb * v_vertex_colour);
    point.face_normal = face_normal;
    vec3 emission = v_emission.rgb;
#ifdef MAPS
    emission *= texture(u_emission_map, v_uv).rgb;
#endif
#ifndef LOW_TIER
    point.metallic = v_factors.x;
    point.roughness = v_factors.y;
#ifdef MAPS
    vec4 texel = texture(u_metallic_roughness_map, v_uv);
    point.metallic *= texel.b;
    point.roughness *= texel.g;
    point.occlusion = texture(u_occlusion_map, v_uv).r;
#endif
#endif
    return MaterialPoint(point, emission, is_hole(colour.a));
}

// Turns a share of it to charcoal, which keeps a trace of its pattern, so that the eye can still read its shape.
void blacken(inout MaterialPoint material, vec3 charcoal, float share) {
    float lightness = sqrt(dot(material.point.albedo, vec3(0.3, 0.6, 0.1)));
    material.point.albedo = mix(material.point.albedo, charcoal * (0.55 + 1.1 * lightness), share);
    material.point.metallic *= 1.0 - share;
    material.point.roughness = mix(material.point.roughness, 1.0, share);
    material.emission *= 1.0 - share;
}
