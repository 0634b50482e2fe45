// Reads the shadow map, which has the shadows of the plants and objects near the camera.
uniform sampler2D u_shadow_map;
uniform vec4 u_shadow_window;  // the map's middle, one over its width, and how far from the eye it can be trusted

// How much of the sun is hidden. Beyond the map, the cover of the woods stands in for it.
float shadow_at(vec2 position, float cover) {
    float shadow = texture2D(u_shadow_map, (position - u_shadow_window.xy) * u_shadow_window.z + 0.5).a;
    return mix(0.66 * cover, 0.78 * shadow, clamp((u_shadow_window.w - distance(position, EYE.xz)) / 70.0, 0.0, 1.0));
}
