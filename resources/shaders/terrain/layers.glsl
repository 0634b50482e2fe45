// Samples the island's layers. A "cell" is a fractional (column, row).
// The near textures hold the resident regions, and the far ones the overview. NEAR_ONLY and FAR_ONLY spare a lookup.
uniform sampler2D u_near_height;
uniform sampler2D u_near_surface;
uniform sampler2D u_near_ground;
uniform sampler2D u_near_arrival;
uniform sampler2D u_far_height;
uniform sampler2D u_far_surface;
uniform sampler2D u_far_ground;
uniform sampler2D u_far_arrival;
uniform sampler2D u_relief;
uniform vec2 u_samples;
uniform float u_spacing;
uniform vec2 u_near_texel;
uniform vec4 u_far_window;
uniform vec4 u_relief_window;

const float MAX_BURN_S = 3600.0;
const float SHORE_SPAN_M = 4.0;

struct Surface { vec3 normal; float flammability; float above_sea; };
struct Ground { vec3 colour; float burn_s; float wooded; };
struct Arrival { float time; float reached; };
struct Relief { float sunlight; float openness; float depth; float cover; };

float detail_at(vec2 cell) { return clamp((DETAIL.z - distance(cell * u_spacing, DETAIL.xy)) / DETAIL.w, 0.0, 1.0); }

vec4 lookup(sampler2D near, sampler2D far, vec2 cell) {
    cell = clamp(cell, vec2(0.0), u_samples - 1.0);
#ifndef FAR_ONLY
    vec4 fine = texture(near, (cell + 0.5) * u_near_texel);
#endif
#ifndef NEAR_ONLY
    vec4 coarse = texture(far, cell * u_far_window.xy + u_far_window.zw);
#endif
#if defined(NEAR_ONLY)
    return fine;
#elif defined(FAR_ONLY)
    return coarse;
#else
    float detail = detail_at(cell);
    return detail > 0.0 ? mix(coarse, fine, detail) : coarse;  // outside the circle, `fine` may be anything
#endif
}

float height_at(vec2 cell) { return lookup(u_near_height, u_far_height, cell).r; }

Surface surface_at(vec2 cell) {
    vec4 s = lookup(u_near_surface, u_far_surface, cell);
    vec2 lean = (s.xy * 255.0 - 128.0) / 127.0;
    return Surface(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y), s.z, (s.w - 0.5) * SHORE_SPAN_M);
}

Ground ground_at(vec2 cell) {
    vec4 g = lookup(u_near_ground, u_far_ground, cell);
    return Ground(g.rgb, pow(MAX_BURN_S, g.a), smoothstep(log(30.0), log(110.0), g.a * log(MAX_BURN_S)));
}

Arrival arrival_at(vec2 cell) {
    vec2 a = lookup(u_near_arrival, u_far_arrival, cell).rg;
    return Arrival(a.x / max(a.y, 1e-6), a.y);
}

Relief relief_at(vec2 cell) {
    vec4 r = texture(u_relief, cell * u_relief_window.xy + u_relief_window.zw);
    return Relief(r.x, r.y, r.z, r.w);
}
