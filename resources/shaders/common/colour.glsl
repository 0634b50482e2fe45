// Colour spaces and tone mapping. "Light" is linear and has no upper limit; a "display" colour is sRGB, from 0 to 1.
// A "finished" colour is what the world's picture holds: light on the full tier, and a display colour on the low tier.

#ifdef LOW_TIER
// Polynomials stand in for sRGB, because they are far cheaper without a GPU.
vec3 to_linear(vec3 colour) { return colour * colour * (0.74 + 0.26 * colour); }

vec3 to_srgb(vec3 light) {
    vec3 root = sqrt(light);
    return root * (1.14 - 0.14 * root);
}
#else
vec3 to_linear(vec3 colour) { return mix(pow((max(colour, 0.0) + 0.055) / 1.055, vec3(2.4)), colour / 12.92, lessThan(colour, vec3(0.04045))); }

vec3 to_srgb(vec3 light) { return mix(1.055 * pow(max(light, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308))); }
#endif

const float SHOULDER = 0.8;
const float MAX_LIGHT = 64.0;

// The curve is nearly the identity up to the middle tones, so paint keeps its colour, and reaches white at 2.24.
vec3 tone_map(vec3 light) { return to_srgb(light * inversesqrt(1.0 + SHOULDER * light * light)); }

vec3 dithered(vec3 colour) {
#ifdef FRAGMENT_SHADER
    colour += (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0;
#endif
    return colour;
}

#ifdef LOW_TIER
vec3 finish_without_haze(vec3 light) { return dithered(tone_map(light)); }

vec3 to_display(vec3 finished) { return finished; }

vec3 from_display(vec3 colour) { return colour; }

vec3 overlaid(vec3 finished, vec3 colour) { return colour; }
#else
vec3 finish_without_haze(vec3 light) { return clamp(light, 0.0, MAX_LIGHT); }

// What a finished colour will look like on the screen. Overlays are mixed into this.
vec3 to_display(vec3 finished) { return tone_map(finished); }

// The finished colour that will look like this on the screen.
vec3 from_display(vec3 colour) {
    vec3 mapped = to_linear(min(colour, 1.0));
    return mapped * inversesqrt(1.0 - SHOULDER * mapped * mapped);
}

// Finishes a colour that began as to_display(finished). If no overlay has changed it, light beyond white is kept.
vec3 overlaid(vec3 finished, vec3 colour) { return distance(colour, to_display(finished)) < 1e-3 ? finished : from_display(colour); }
#endif
