// An imported model's base colour, and where its alpha makes holes.
uniform sampler2D u_colour_map;
in vec2 v_uv;
flat in vec4 v_base_colour;
flat in vec4 v_emission;

const float MASKED = 1.0, BLENDED = 2.0;

vec4 base_colour() { return v_base_colour * texture(u_colour_map, v_uv); }

// A 4 by 4 Bayer matrix, from 1/32 to 31/32.
float screen_door() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int mixed = pixel.x ^ pixel.y;
    return (float(8 * (mixed & 1) + 4 * (pixel.y & 1) + (mixed & 2) + ((pixel.y & 2) >> 1)) + 0.5) / 16.0;
}

// A cut-out's texture has been remade so that its cutoff is a half. Glass is outlined as if it were solid.
bool is_hole(float alpha) {
#ifdef SELECTION
    float blend_cutoff = 0.05;
#else
    float blend_cutoff = screen_door();
#endif
    return alpha < (v_emission.w == MASKED ? 0.5 : v_emission.w == BLENDED ? blend_cutoff : -1.0);
}
