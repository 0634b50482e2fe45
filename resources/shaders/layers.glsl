// Reading the island's layers. A "cell" is a fractional (column, row); a "place" is metres from the island's origin.
uniform sampler2D u_height;
uniform sampler2D u_surface;
uniform sampler2D u_ground;
uniform sampler2D u_arrival;
uniform sampler2D u_relief;
uniform vec2 u_samples;
uniform float u_spacing;
uniform vec4 u_relief_window;

const float LONGEST_BURN_S = 3600.0;
const float SHORE_SPAN_M = 4.0;

struct Surface { vec3 normal; float flammability; float above_sea; };
struct Ground { vec3 colour; float burn_s; };
struct Arrival { float time; float reached; };
struct Relief { float sunlight; float openness; float depth; float near_shore; };

vec2 texel(vec2 cell) { return (cell + 0.5) / u_samples; }

float height_at(vec2 cell) { return texture2D(u_height, texel(cell)).r; }

Surface surface_at(vec2 cell) {
    vec4 s = texture2D(u_surface, texel(cell));
    vec2 lean = (s.xy * 255.0 - 127.5) / 127.0;
    return Surface(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y), s.z, (s.w - 0.5) * SHORE_SPAN_M);
}

Ground ground_at(vec2 cell) {
    vec4 g = texture2D(u_ground, texel(cell));
    return Ground(g.rgb, pow(LONGEST_BURN_S, g.a));
}

Arrival arrival_at(vec2 cell) {
    vec2 a = texture2D(u_arrival, texel(cell)).rg;
    return Arrival(a.x / max(a.y, 1e-6), a.y);
}

Relief relief_at(vec2 cell) {
    vec4 r = texture2D(u_relief, cell * u_relief_window.xy + u_relief_window.zw);
    return Relief(r.x, r.y, r.z, r.w);
}
