// The plants' shadows near the camera.
uniform sampler2D u_shade;
uniform vec4 u_shade_window;  // the map's middle, one over its width, and how far from the eye it can be trusted

// How much of the sun is hidden. Beyond the map, the cover of the woods stands in for it.
float shade_at(vec2 place, float cover) {
    float hidden = texture2D(u_shade, (place - u_shade_window.xy) * u_shade_window.z + 0.5).a;
    return mix(0.66 * cover, 0.78 * hidden, clamp((u_shade_window.w - distance(place, EYE.xz)) / 70.0, 0.0, 1.0));
}
