// The grid, whose lines are a pixel wide. It is worked out for each pixel of ground or sea, so it drapes over any shape.
uniform vec3 u_grid;  // metres between lines; lines between stronger ones; 1 while it is shown

vec3 with_grid(vec3 colour, vec2 position, float strength) {
    vec4 steps_m = u_grid.x * vec4(1.0, 1.0, u_grid.yy);
    vec4 pixel = max(fwidth(position), 1e-6).xyxy / steps_m;
    vec4 lines = clamp(1.1 - abs(fract(position.xyxy / steps_m + 0.5) - 0.5) / pixel, 0.0, 1.0);
    lines *= clamp(1.6 - 8.0 * pixel, 0.0, 1.0);  // they fade before they crowd together
    float line = max(0.17 * max(lines.x, lines.y), 0.45 * max(lines.z, lines.w));
    return mix(colour, vec3(1.0), line * strength * u_grid.z);
}
