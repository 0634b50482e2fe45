// The brush's outline. It is worked out for each pixel of ground or sea, so it drapes over any shape.

vec3 with_brush_ring(vec3 colour, vec2 position) {
    float from_centre = distance(position, BRUSH.xy);
    float pixel = clamp(fwidth(from_centre), 1e-4, max(BRUSH.z, 4.0));  // it leaps at a skyline
    float from_rim = abs(from_centre - BRUSH.z) / pixel;
    float from_core = abs(from_centre - BRUSH.w) / pixel;
    colour *= 1.0 - 0.45 * clamp(2.8 - from_rim, 0.0, 1.0);
    float line = max(clamp(1.5 - from_rim, 0.0, 1.0), 0.45 * clamp(1.1 - from_core, 0.0, 1.0));
    return mix(colour, vec3(1.0), max(line, 0.06 * step(from_centre, BRUSH.z)));
}
