// Lays flames and smoke over the world's picture, and gives display colours.
// On the full tier it adds the glow and tone-maps the whole picture. On the low tier alpha carries how much a pixel glows.
#include "common/view.glsl"
#include "common/colour.glsl"
#include "common/unproject.glsl"
#include "overlays/ramps.glsl"
#include "fire/glow_source.glsl"
uniform sampler2D u_picture;
uniform sampler2D u_flames;
uniform sampler2D u_glow;
#ifdef HAZARDS
uniform sampler2D u_hazards;  // smoke and heat
uniform vec3 u_window;
#endif
in vec2 v_uv;
out vec4 o_colour;

const vec3 GLOW = vec3(1.0, 0.24, 0.035);
const float FLAME_EXPOSURE = 0.84;

void main() {
    vec4 picture = texture(u_picture, v_uv);
#ifdef FLAMES
    vec4 flames = texture(u_flames, v_uv);
#else
    vec4 flames = vec4(0.0);
#endif
    float inside = 0.0;
#ifdef HAZARDS
    vec3 position = scene_position(v_uv, 1e5);
    vec2 uv = (position.xz - u_window.xy) / u_window.z;
    inside = clamp(20.0 - 40.0 * max(abs(uv.x - 0.5), abs(uv.y - 0.5)), 0.0, 1.0);
    vec2 hazards = texture(u_hazards, uv).xy;
    vec2 shown = inside * smoothstep(0.02, 0.2, hazards);
    vec3 mapped = min(to_display(picture.rgb), 1.0);
    mapped = mix(mapped, vec3(0.12 + 0.6 * dot(mapped, vec3(0.3, 0.6, 0.1))), 0.7 * inside);
    mapped = mix(mapped, ramp(SMOKE_RAMP, hazards.x), 0.85 * shown.x);
    mapped = mix(mapped, ramp(HEAT_RAMP, hazards.y), 0.85 * shown.y);
    picture = vec4(overlaid(picture.rgb, mapped), picture.a * (1.0 - inside));
    flames *= 1.0 - 0.85 * inside;
#endif
    vec3 clear = (1.0 - flames.a) * (1.0 - vec3(0.0, 0.5, 0.92) * clamp(1.6 * (flames.r - 3.0 * flames.b), 0.0, 1.0));  // or a blue sky turns flames pink
#ifdef LOW_TIER
    vec3 behind = picture.rgb * picture.rgb * clear;
    vec3 colour = sqrt(behind + (1.0 - behind) * (1.0 - exp(-flames.rgb)));
    o_colour = vec4(mix(colour, dithered(colour), min(20.0 * flames.a, 1.0)), glow_of(picture, flames));
#else
    vec3 light = picture.rgb * clear + FLAME_EXPOSURE * max(flames.rgb, 0.0);
#ifdef FIRE
    float glow = min(1.15 * texture(u_glow, v_uv).a, 0.7) * (1.0 - inside);
    light += GLOW * glow * (0.3 + 0.75 * glow);
#endif
    o_colour = vec4(dithered(tone_map(light)), 0.0);
#endif
}
