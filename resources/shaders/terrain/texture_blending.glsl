// Lays one material's texture on the ground, and blends textures by height.
// Every sample, of any material, plane or copy, goes into one weighted sum, in which a higher texel weighs far more.
// The loops take the heaviest choice first and end early, which is the one kind of branch that spares a software renderer.
// The includer defines `GroundMaterial`, and `sample_material`.

const float REGULAR = 0.0, SHIFTED = 1.0, TURNED = 2.0;  // how the copies of a texture are laid
const float BLEND_SHARPNESS = 7.0;
const float HEIGHT_WEIGHT = 3.0;  // the whole range of heights is worth this many doublings of a share
const float COPIES_PER_TILE = 1.3;
const float LEAST_COPY_SHARE = 0.4;
const float LEAST_PLANE_SHARE = 0.75;

struct GroundBlend { vec3 albedo; vec3 slope; float height; float roughness; float own; float weight; };

// Each plane's image axes, as a viewer who faces it sees them.
struct Plane { vec3 right; vec3 down; };

// How one copy of a texture is laid: a place on the plane goes to `turn * place + shift`, in tiles.
struct Copy { mat2 turn; vec2 shift; };

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// 1 in the place of the largest component.
vec3 heaviest(vec3 v) { return v.x >= max(v.y, v.z) ? vec3(1.0, 0.0, 0.0) : v.y >= v.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0); }

// Shares of which the largest is 1, and those under `least` of that are 0.
vec3 trimmed(vec3 shares, float least) { return max(shares / largest(shares) - least, 0.0) / (1.0 - least); }

vec3 plane_shares(vec3 normal) { return abs(normal) * vec3(1.0, 1.15, 1.0); }

Plane plane_along(vec3 axis, vec3 normal) {
    vec3 facing = normal * axis;
    return Plane(vec3(facing.z < 0.0 ? -1.0 : 1.0 - axis.x, 0.0, facing.x < 0.0 ? 1.0 : -axis.x), vec3(0.0, axis.y - 1.0, axis.y));
}

// Hex tiling (Mikkelsen, 2022): each corner of a grid of triangles has a copy of its own.
// Returns a place's share of its triangle's three corners, which `hex_corner` then names.
vec3 hex_shares(vec2 place, out vec3 triangle) {
    vec2 skewed = COPIES_PER_TILE * vec2(place.x - 0.57735 * place.y, 1.1547 * place.y);
    vec2 within = fract(skewed);
    float upper = step(1.0, within.x + within.y);
    triangle = vec3(floor(skewed), upper);
    return vec3(abs(1.0 - within.x - within.y), mix(within, 1.0 - within.yx, upper));
}

vec2 hex_corner(vec3 triangle, vec3 which) { return triangle.xy + which.x * triangle.z + which.yz; }

// Copies on a cliff are never turned, so that its beds stay level.
Copy copy_at(vec2 corner, float tiling, Plane plane) {
    vec3 random = fract(corner.xyx * vec3(0.1031, 0.103, 0.0973));
    random += dot(random, random.yxz + 33.33);
    random = fract((random.xxy + random.yzz) * random.zyx);
    vec2 way = tiling * plane.down.z == TURNED ? normalize(random.yz - 0.4999) : vec2(1.0, 0.0);
    return Copy(mat2(way, -way.y, way.x), tiling == REGULAR ? vec2(0.0) : 7.0 * random.xy);
}

#ifndef SIMPLE_GROUND
// `position` and its steps to the next pixels are in metres.
void add_material(inout GroundBlend blend, GroundMaterial material, float share, vec3 position, mat2x3 steps, vec3 normal) {
    vec3 planes = trimmed(plane_shares(normal), LEAST_PLANE_SHARE);
    do {
        vec3 axis = heaviest(planes);
        Plane plane = plane_along(axis, normal);
        mat2x3 axes = mat2x3(plane.right, plane.down);
        vec2 place = position * axes / material.tile_m;
        mat2 gradients = transpose(axes) * steps / material.tile_m;
        vec3 triangle;
        vec3 copies = trimmed(hex_shares(place, triangle), LEAST_COPY_SHARE);
        if (material.tiling == REGULAR) copies = vec3(1.0, 0.0, 0.0);
        do {
            vec3 which = heaviest(copies);
            Copy copy = copy_at(hex_corner(triangle, which), material.tiling, plane);
            vec4 colour, bumps;
            sample_material(material, copy.turn * place + copy.shift, copy.turn * gradients, colour, bumps);
            vec3 tilt = 2.0 * bumps.xyz - 1.0;
            float weight = exp2(BLEND_SHARPNESS * (log2(share * largest(planes) * largest(copies)) + HEIGHT_WEIGHT * colour.a));
            blend.albedo += weight * colour.rgb;
            blend.slope += weight * (axes * (vec2(tilt.x, -tilt.y) * copy.turn)) / max(tilt.z, 0.3);
            blend.height += weight * colour.a;
            blend.roughness += weight * bumps.a;
            blend.own += weight * material.own;
            blend.weight += weight;
            copies *= 1.0 - which;
        } while (largest(copies) > 0.0);
        planes *= 1.0 - axis;
    } while (largest(planes) > 0.0);
}
#endif
