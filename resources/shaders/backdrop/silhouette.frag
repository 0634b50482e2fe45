// Land above the sea, and shallows below it.
in vec4 v_land;
in vec4 v_water;
out vec4 o_colour;

void main() { o_colour = v_land.a > 0.0 ? vec4(v_land.rgb, 1.0) : v_water; }
