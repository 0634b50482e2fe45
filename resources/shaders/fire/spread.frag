// One pass of the ground's rule, as docs/fire-model.md gives it: each sample takes the earliest time that its burning
// neighbours offer. A texel holds that time, the front's radius in cells, and the wind when fire first came beside it.
uniform sampler2D u_state;
uniform sampler2D u_combustion;  // calm rate, wind response, and the wind that the slope acts as
// A standard fuel's midflame share, wind coefficient, wind exponent and wind limit. Where it has these, u_combustion
// holds its calm rate, its slope coefficient and the ground's gradient.
uniform sampler2D u_rothermel;
uniform sampler2D u_flow;
uniform sampler2D u_extras;      // painted wind; when a seed lights it; from when it is wet
uniform vec2 u_texel;
uniform vec3 u_settings;  // spacing, midflame share, and the greatest length-to-breadth ratio
uniform vec4 u_now;    // the scenario's wind; the clock; how long after its time a sample may still be improved
in vec2 v_uv;
out vec4 o_colour;

const float NEVER_S = 1e9;

// A neighbour's time and radius; 1 if it has the same ellipse as this sample; and its calm rate.
// One that the clock has not come to offers nothing yet.
vec4 neighbour(vec2 offset, vec4 own_combustion, vec2 own_wind) {
    vec2 uv = v_uv + offset * u_texel;
    vec4 state = texture(u_state, uv), combustion = texture(u_combustion, uv);
    bool burns = state.x <= u_now.z && max(abs(uv.x - 0.5), abs(uv.y - 0.5)) < 0.5;
    return vec4(burns ? state.xy : vec2(NEVER_S, 0.0), float(combustion == own_combustion && state.zw == own_wind), combustion.x);
}

// The spread ellipse, as the seconds that a cell costs, and the drift east and south.
vec3 ellipse(float head_m_s, float effective_wind, vec2 heading) {
    float ratio = clamp(0.936 * exp(0.2566 * effective_wind) + 0.461 * exp(-0.1548 * effective_wind) - 0.397, 1.0, u_settings.z);
    float eccentricity = sqrt(ratio * ratio - 1.0) / ratio;
    float cost = u_settings.x / (head_m_s * (1.0 - eccentricity));
    return vec3(cost, cost * eccentricity * heading / max(length(heading), 1e-9));
}

vec3 simple_ellipse(vec4 combustion, vec2 wind) {
    vec2 push = u_settings.y * wind + combustion.zw;
    return ellipse(combustion.x * (1.0 + combustion.y * length(push)), length(push), push);
}

// The wind and slope factors are added as vectors that lie on the slope.
vec3 rothermel_ellipse(vec4 combustion, vec4 fuel, vec2 wind) {
    vec2 gradient = combustion.zw;
    vec3 midflame = fuel.x * vec3(wind, dot(wind, gradient));
    float speed = max(length(midflame), 1e-9), rise_squared = dot(gradient, gradient);
    vec3 sum = fuel.y * pow(speed, fuel.z) / speed * midflame;
    sum += combustion.y * sqrt(rise_squared / (1.0 + rise_squared)) * vec3(gradient, rise_squared);
    if (length(sum) < 1e-6) return vec3(u_settings.x / combustion.x, 0.0, 0.0);
    float effective_wind = min(pow(length(sum) / fuel.y, 1.0 / fuel.z), fuel.w);
    float head_m_s = combustion.x * (1.0 + fuel.y * pow(effective_wind, fuel.z));
    return ellipse(head_m_s * length(sum.xy) / length(sum), effective_wind, sum.xy);
}

vec2 earlier(vec2 best, vec2 offer) { return offer.x < best.x ? offer : best; }

// The time and radius that an axis neighbour and the diagonal one next to it offer together.
vec2 across(vec4 axis, vec4 diagonal, vec2 drifts, vec3 shape) {
    float g = (axis.x + drifts.x - diagonal.x - drifts.y) / shape.x, radius = axis.y;
    float side = 0.5 * (g * (2.0 * radius - g) + 1.0);
    float back_squared = radius * radius - side * side;
    bool is_circle = g <= radius && back_squared >= 0.0;
    float further = is_circle ? (1.0 + 2.0 * sqrt(back_squared)) / (sqrt(radius * radius + 1.0 + 2.0 * sqrt(back_squared)) + radius) : sqrt(max(1.0 - g * g, 0.0));
    bool fits = max(axis.x, diagonal.x) < NEVER_S && g > 0.0 && g < 1.0 && (is_circle ? side - 1.0 <= sqrt(back_squared) : g <= 0.7071);
    float soonest_s = (1.0 - axis.z * diagonal.z) * min(axis.x, diagonal.x);
    return fits ? vec2(max(axis.x + drifts.x + shape.x * further, soonest_s), radius + further) : vec2(NEVER_S, 0.0);
}

void main() {
    vec4 state = texture(u_state, v_uv);
    vec4 combustion = texture(u_combustion, v_uv);
    vec4 extras = texture(u_extras, v_uv);
    vec4 flow = texture(u_flow, v_uv);
    vec2 wind = state.z < NEVER_S ? state.zw : extras.xy + vec2(dot(flow.xy, u_now.xy), dot(flow.zw, u_now.xy));
    vec4 fuel = texture(u_rothermel, v_uv);
    vec3 shape = fuel.z > 0.0 ? rothermel_ellipse(combustion, fuel, wind) : simple_ellipse(combustion, wind);

    vec2 best = vec2(NEVER_S, 0.0);
    vec2 direction = vec2(1.0, 0.0);
    int sides = combustion.x > 0.0 && state.x > u_now.z - u_now.w ? 4 : 0;
    for (int side = 0; side < sides; side++) {
        vec2 next = vec2(-direction.y, direction.x);
        vec4 first = neighbour(direction, combustion, wind), second = neighbour(next, combustion, wind);
        vec4 corner = neighbour(direction + next, combustion, wind);
        vec2 drifts = vec2(dot(shape.yz, direction), dot(shape.yz, next));
        float both = drifts.x + drifts.y;
        if (first.x < NEVER_S) best = earlier(best, first.xy + vec2(drifts.x + shape.x, 1.0));
        // A diagonal step between two fireproof samples would slip through the joint of a one-cell firebreak.
        if (corner.x < NEVER_S && first.w + second.w > 0.0) best = earlier(best, corner.xy + vec2(both, 0.0) + 1.4142136 * vec2(shape.x, 1.0));
        best = earlier(best, across(first, corner, vec2(drifts.x, both), shape));
        best = earlier(best, across(second, corner, vec2(drifts.y, both), shape));
        direction = next;
    }
    if (best.x < NEVER_S) state.zw = wind;
    if (best.x < extras.w) state.xy = earlier(state.xy, best);
    if (extras.z <= u_now.z) state.xy = earlier(state.xy, vec2(extras.z, 0.0));
    o_colour = state;
}
