// Fetches a corner of a meshlet of an imported model, as `packing.py` has laid it out, and hands its surface on.
in vec4 a_meshlet;  // its model's row, its first slot, the slot after its surface's last, and its material's slot
uniform usamplerBuffer u_geometry;
uniform samplerBuffer u_rows;
out vec2 v_uv;
flat out vec4 v_base_colour;
flat out vec4 v_emission;  // and the alpha mode
#ifndef MASK
out vec3 v_vertex_colour;
out vec3 v_normal;
#ifndef LOW_TIER
flat out vec3 v_factors;  // metallic, roughness, and the normal map's scale
#endif
#endif

const int SLOT_TEXELS = 6;

struct ModelCorner { vec3 position; vec3 normal; float leafy; };

// The last meshlet of a surface has more corners than it needs. Each of those repeats one, so its triangle has no area.
ModelCorner fetch_corner() {
    int corner = min(3 * int(a_meshlet.y) + gl_VertexID, 3 * int(a_meshlet.z) - 1);
    uvec4 first = texelFetch(u_geometry, 2 * max(corner, 0));
    uvec4 second = texelFetch(u_geometry, 2 * max(corner, 0) + 1);
    int material = SLOT_TEXELS * int(a_meshlet.w);
    v_uv = uintBitsToFloat(second.xy);
    v_base_colour = uintBitsToFloat(texelFetch(u_geometry, material));
    v_emission = uintBitsToFloat(texelFetch(u_geometry, material + 1));
    vec4 bytes = vec4((uvec4(first.w) >> uvec4(0u, 8u, 16u, 24u)) & 255u);
#ifndef MASK
    v_vertex_colour = bytes.rgb * bytes.rgb / 65025.0;
#ifndef LOW_TIER
    v_factors = uintBitsToFloat(texelFetch(u_geometry, material + 2).xyz);
#endif
#endif
    vec3 normal = vec3(ivec3(second.zzw << uvec3(16u, 0u, 16u)) >> 16) / 32767.0;
    return ModelCorner(uintBitsToFloat(first.xyz), normal, bytes.a);
}

// One of the `count` vectors of the row that says how the model stands.
vec4 fetch_row(int count, int index) { return texelFetch(u_rows, count * int(a_meshlet.x) + index); }
