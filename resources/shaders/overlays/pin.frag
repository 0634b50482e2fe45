// A map pin whose tip is at the origin, or a flag whose foot is.
in vec2 v_pixel;
in float v_selected;
in float v_flag;
in vec3 v_fill;
out vec4 o_colour;

void main() {
    float from_head = distance(v_pixel, vec2(0.0, 20.0));
    float cone = max(0.89 * abs(v_pixel.x) - 0.45 * v_pixel.y, v_pixel.y - 16.0);
    float pole = distance(v_pixel, vec2(0.0, clamp(v_pixel.y, 1.0, 25.0))) - 1.1;
    float pennant = max(-v_pixel.x, 0.89 * (abs(v_pixel.y - 18.0) - 7.5) + 0.45 * v_pixel.x);
    float outside = mix(min(from_head - 9.0, cone), min(pole, pennant), v_flag);
    vec3 fill = mix(v_fill, vec3(1.0), clamp(4.0 - from_head, 0.0, 1.0) * (1.0 - v_flag));
    vec3 edge = mix(vec3(0.1, 0.06, 0.05), vec3(1.0), v_selected);
    o_colour = vec4(mix(edge, fill, clamp(0.5 - outside, 0.0, 1.0)), clamp(2.0 + v_selected - outside, 0.0, 1.0));
}
