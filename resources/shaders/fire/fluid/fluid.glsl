// The fluid's textures. North is at v = 0.
uniform sampler2D u_fields;    // smoke's density, temperature, reaction, and the flames' height
uniform sampler2D u_velocity;  // in m/s, less the wind: half floats are finest near 0
uniform sampler2D u_feed;      // how hard fuel burns, times its flames' height, times its soot; the ground's height
uniform vec4 u_fluid;          // west, north, side, and the width of a texel of the velocity
uniform float u_fluid_ground_m;  // the datum for the feed's ground heights, since half floats are coarse

uniform vec4 u_winds_north;  // at the west corner, and the east
uniform vec4 u_winds_south;

const float GROUND_SHARE = 0.4;  // of the wind

vec2 wind_at(vec2 uv) {
    vec4 winds = mix(u_winds_north, u_winds_south, uv.y);
    return GROUND_SHARE * mix(winds.xy, winds.zw, uv.x);
}

vec2 velocity_at(vec2 uv) { return wind_at(uv) + texture(u_velocity, uv).xy; }

vec2 fluid_uv(vec2 position) { return (position - u_fluid.xy) / u_fluid.z; }

// The fluid fades out toward a circle within its square, so that it has no seam.
float fluid_edge(vec2 uv) { return clamp(4.0 - 8.0 * length(uv - 0.5), 0.0, 1.0); }

float within_fluid(vec2 uv) { return step(max(abs(uv.x - 0.5), abs(uv.y - 0.5)), 0.5); }
