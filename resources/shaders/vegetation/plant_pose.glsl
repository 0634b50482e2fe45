// Where a corner of a plant's mesh goes: turned, scaled, stood on the slope, and moved by the wind.
#include "common/shading.glsl"

vec3 turned(vec3 vector, float turn) {
    vector.xz = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * vector.xz;
    return vector;
}

float in_crown_at(float height_m) { return clamp((height_m - 1.5) / 4.5, 0.0, 1.0); }

// `pose` has the ground's rise to the east and the south, and last the scale. What is low follows the slope, and a crown stays level.
vec3 standing_offset(vec3 corner, float turn, vec4 pose) {
    vec3 offset = turned(corner * pose.w, turn);
    offset.y += (1.0 - in_crown_at(offset.y)) * dot(offset.xz, pose.xy);
    return offset;
}

// `height_m` is the corner's, before it is scaled. `lean` is how far the wind moves the top, east and south, and the prototype's height.
vec3 swayed(vec3 offset, float height_m, float leafy, vec4 foot, float scale, vec3 lean) {
    float share = max(height_m / lean.z, 0.0);
    float phase = CLOCK_S * (1.0 + 1.8 * inversesqrt(lean.z)) - 0.12 * dot(foot.xz + offset.xz, normalize(lean.xy + 1e-5));
    float gust = 0.9 + 0.6 * sin(phase + 0.2 * foot.w) + 0.25 * leafy * sin(3.1 * phase + 2.0 * offset.x + offset.y);
    vec2 shift = lean.xy * gust * share * share;
#ifdef FIRE
    float shiver = 0.07 * sqrt(lean.z) * leafy * share * min(2.5 * glow_at(foot.xz), 1.0);
    offset += shiver * sin(vec3(17.0, 13.0, 21.0) * CLOCK_S + 5.0 * offset.yzx + foot.w);
#endif
    offset.xz += shift * scale * inversesqrt(1.0 + 2.0 * dot(shift, shift) / (lean.z * lean.z));
    return offset;
}
