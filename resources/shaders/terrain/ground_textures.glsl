// The materials' textures at a point of the ground. SIMPLE_GROUND takes one coarse sample, with no normal map or blending.
#include "common/colour.glsl"
uniform sampler2D u_near_material;
uniform sampler2D u_materials;  // a column each: coarse layer, tile in metres, width over depth, tiling; then tint, fine layer
uniform sampler2DArray u_coarse_ground;
uniform sampler2DArray u_fine_ground;
uniform float u_sharpening;  // with no anisotropic filter, how far to go from a footprint's length toward its width

const float PATTERN_MEAN = 0.25;
const float OWN_COLOUR = 4.0;
const float LEAST_MATERIAL_SHARE = 0.1;
const vec4 FLAT_COLOUR = vec4(vec3(PATTERN_MEAN), 0.5);
const vec4 FLAT_BUMPS = vec4(0.5, 0.5, 1.0, 1.0);

// A layer is below 0 until it has been uploaded. `own` is 1 for a team's texture, and 0 for a pattern.
struct GroundMaterial { float layer; float fine_layer; float tile_m; vec2 stretch; float tiling; float own; vec3 tint; };

int material_index(vec2 cell) {
    return int(255.5 * textureLod(u_near_material, (clamp(cell, vec2(0.0), u_samples - 1.0) + 0.5) * u_near_texel, 0.0).r);
}

GroundMaterial material_with(int index) {
    vec4 laying = texelFetch(u_materials, ivec2(index, 0), 0);
    vec4 look = texelFetch(u_materials, ivec2(index, 1), 0);
    float own = step(OWN_COLOUR, laying.w);
    return GroundMaterial(laying.x, look.w, laying.y, vec2(1.0, laying.z), laying.w - own * OWN_COLOUR, own, look.rgb);
}

// Gives linear colour with height, and the normal map's texel. `place` and its gradients are in tiles.
void sample_material(GroundMaterial material, vec2 place, mat2 gradients, out vec4 colour, out vec4 bumps) {
    vec2 uv = place * material.stretch, across = gradients[0] * material.stretch, up = gradients[1] * material.stretch;
#ifdef FINE_GROUND
    if (material.fine_layer >= 0.0) {
        colour = textureGrad(u_fine_ground, vec3(uv, material.fine_layer), across, up);
        bumps = textureGrad(u_fine_ground, vec3(uv, material.fine_layer + 1.0), across, up);
    } else
#endif
    {
        colour = textureGrad(u_coarse_ground, vec3(uv, material.layer), across, up);
        bumps = textureGrad(u_coarse_ground, vec3(uv, material.layer + 1.0), across, up);
    }
    colour = material.layer < 0.0 ? FLAT_COLOUR : vec4(to_linear(colour.rgb), colour.a);
    bumps = material.layer < 0.0 ? FLAT_BUMPS : bumps;
    colour.rgb *= material.tint;
}

#include "terrain/texture_blending.glsl"

#ifdef SIMPLE_GROUND
GroundBlend textured_ground(vec3 position, vec3 normal, vec2 cell, vec3 mean, float pixel_m) {
    GroundMaterial material = material_with(material_index(cell));
    Plane plane = plane_along(heaviest(plane_shares(normal)), normal);
    vec2 place = vec2(dot(position, plane.right), dot(position, plane.down)) / material.tile_m;
    vec3 triangle;
    vec3 which = heaviest(hex_shares(place, triangle));
    Copy copy = copy_at(hex_corner(triangle, which), material.tiling, plane);
    float level = floor(log2(pixel_m / material.tile_m * float(textureSize(u_coarse_ground, 0).x)) + 1.2);
    vec4 colour = textureLod(u_coarse_ground, vec3((copy.turn * place + copy.shift) * material.stretch, material.layer), level);
    colour = material.layer < 0.0 ? FLAT_COLOUR : vec4(to_linear(colour.rgb), colour.a);
    return GroundBlend(colour.rgb * mix(mean / PATTERN_MEAN, vec3(1.0), material.own), vec3(0.0), colour.a, 1.0, material.own, 1.0);
}
#else
// Blends the materials of the four samples round a cell.
GroundBlend textured_ground(vec3 position, vec3 normal, vec2 cell, vec3 mean, float pixel_m) {
    mat2x3 steps = mat2x3(dFdx(position), dFdy(position));
    vec2 lengths = vec2(length(steps[0]), length(steps[1])) + 1e-6;
    steps *= pow(min(lengths.x, lengths.y) / max(lengths.x, lengths.y), u_sharpening);
    vec2 first = floor(cell), within = cell - first;
    ivec4 indices = ivec4(material_index(first), material_index(first + vec2(1.0, 0.0)), material_index(first + vec2(0.0, 1.0)), material_index(first + 1.0));
    vec4 shares = vec4(1.0 - within.x, within.x, 1.0 - within.x, within.x) * vec4(vec2(1.0 - within.y), within.yy);
    GroundBlend sum = GroundBlend(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0);
    do {
        float most = max(largest(shares.xyz), shares.w);
        int index = shares.x == most ? indices.x : shares.y == most ? indices.y : shares.z == most ? indices.z : indices.w;
        vec4 same = vec4(equal(indices, ivec4(index)));
        GroundMaterial material = material_with(index);
        if (material.layer < 0.0) material.tint = mean / PATTERN_MEAN;
        add_material(sum, material, max(dot(shares, same) - LEAST_MATERIAL_SHARE, 1e-3), position, steps, normal);
        shares *= 1.0 - same;
    } while (dot(shares, vec4(1.0)) > LEAST_MATERIAL_SHARE);
    float scale = 1.0 / sum.weight;
    return GroundBlend(scale * sum.albedo, scale * sum.slope, scale * sum.height, scale * sum.roughness, scale * sum.own, 1.0);
}
#endif

// The ground's look, which fades to its `mean` colour where the near textures end.
GroundBlend ground_look(vec3 position, vec3 normal, vec2 cell, vec3 mean, float pixel_m) {
#if defined(FAR_ONLY)
    return GroundBlend(mean, vec3(0.0), 0.5, 1.0, 0.0, 1.0);
#elif defined(NEAR_ONLY)
    return textured_ground(position, normal, cell, mean, pixel_m);
#else
    GroundBlend near = textured_ground(position, normal, cell, mean, pixel_m);
    float detail = detail_at(cell);
    return GroundBlend(mix(mean, near.albedo, detail), detail * near.slope, mix(0.5, near.height, detail), mix(1.0, near.roughness, detail), detail * near.own, 1.0);
#endif
}
