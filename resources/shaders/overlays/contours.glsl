// The arrival overlay: a colour for the time, and a line at each step of it.
uniform float u_span;
uniform float u_contour_step;

vec3 with_contours(vec3 colour, Arrival arrival, float hillshade, float charred) {
    float level = arrival.time / u_contour_step;
    float pixel = max(fwidth(level), 1e-5);
    float line = clamp(1.15 - abs(fract(level + 0.5) - 0.5) / pixel, 0.0, 1.0) * clamp(1.4 - 3.5 * pixel, 0.0, 1.0);
    float reached = smoothstep(0.4, 0.6, arrival.reached);
    vec3 tint = ramp(ARRIVAL_RAMP, arrival.time / u_span);
    colour = mix(vec3(0.8 * dot(colour, vec3(0.3, 0.6, 0.1))), tint * hillshade, 0.62 * reached);
    colour = mix(colour, tint * hillshade * vec3(0.9, 0.72, 0.62), 0.75 * charred);
    line *= step(0.999, arrival.reached) * step(arrival.time, u_span + 0.5 * u_contour_step);
    return mix(colour, 0.22 * tint, 0.8 * line);
}
