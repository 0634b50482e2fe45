// The overlays that show the streaming: regions, chunks, and the ring within which plants are resident.
#include "overlays/ramps.glsl"
uniform sampler2D u_states;
uniform vec4 u_tiles;  // metres a chunk, metres a region, and the size of u_states
uniform float u_plant_radius;
uniform vec4 u_stream_overlays;  // regions, chunks, ring, terrain level

vec3 with_tiles(vec3 colour, vec2 position, float tile_m, vec2 channel, float strength) {
    vec2 tile = position / tile_m;
    vec2 to_line = abs(fract(tile + 0.5) - 0.5) / max(fwidth(tile), 1e-6);
    float state = 255.0 * dot(texture(u_states, tile / u_tiles.zw).rg, channel);
    vec2 within = step(0.0, position) * step(position, u_samples * u_spacing);
    float line = clamp(1.3 - min(to_line.x, to_line.y), 0.0, 1.0) * clamp(1.2 - 6.0 * length(fwidth(tile)), 0.0, 1.0);
    vec3 tinted = mix(colour, swatch(STATE_RAMP, state), strength);
    return mix(colour, mix(tinted, vec3(1.0), 0.75 * line), within.x * within.y);
}

vec3 with_streaming(vec3 colour, vec2 position) {
#ifdef STREAM_OVERLAYS
    colour = mix(colour, with_tiles(colour, position, u_tiles.y, vec2(0.0, 1.0), 0.42), u_stream_overlays.x);
    colour = mix(colour, with_tiles(colour, position, u_tiles.x, vec2(1.0, 0.0), 0.55), u_stream_overlays.y);
    float from_centre = distance(position, DETAIL.xy);
    float pixel = clamp(fwidth(from_centre), 1e-4, 30.0);
    float from_line = min(abs(from_centre - u_plant_radius), from_centre - 3.0 * pixel) / pixel;
    vec2 line = clamp(vec2(3.5, 2.2) - from_line, 0.0, 1.0) * u_stream_overlays.z;
    colour = mix(colour * (1.0 - 0.6 * line.x), swatch(STATE_RAMP, 5.0), line.y);
#endif
    return colour;
}
