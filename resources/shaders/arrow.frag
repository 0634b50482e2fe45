// An outlined arrow, coloured by speed; a dot where the air is calm.
#include "ramps.glsl"
varying vec2 v_corner;
varying float v_strength;

void main() {
    vec2 p = vec2(v_corner.x, 0.5 * abs(v_corner.y));
    float shaft = max(p.y - 0.085, max(-0.86 - p.x, p.x - 0.3));
    float head = max(0.14 - p.x, 0.88 * p.y + 0.47 * (p.x - 0.84));
    float outside = v_strength < 0.0 ? length(p) - 0.2 : min(shaft, head);
    float pixel = length(fwidth(v_corner * vec2(1.0, 0.5))) * 0.7;
    float body = clamp(0.5 - outside / pixel, 0.0, 1.0);
    float outline = clamp(0.5 - (outside - 0.07) / pixel, 0.0, 1.0);
    gl_FragColor = vec4(mix(vec3(0.05, 0.08, 0.12), ramp(WIND_RAMP, v_strength), body), max(body, 0.6 * outline));
}
