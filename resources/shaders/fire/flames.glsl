// A flame's light, from its dull red fringe at 0 to its yellow heart at 1. composite.frag tone-maps it.
uniform sampler2D u_billows;
uniform vec4 u_flame_params;  // a pixel's width and height; whether fires are tinted by tier; whether there is smoke

vec3 flame_light(float heat) {
    float hot = heat * heat;
    return vec3(0.6 + 4.2 * heat, 0.04 + 0.2 * heat + 2.0 * hot, 0.003 + 0.55 * hot * hot);
}
