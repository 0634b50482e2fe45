// Composites flames and smoke over the world's picture. Alpha carries how much the pixel glows.
#include "common/view.glsl"
#include "common/unproject.glsl"
#include "overlays/ramps.glsl"
uniform sampler2D u_picture;
uniform sampler2D u_flames;
#ifdef HAZARDS
uniform sampler2D u_hazards;  // smoke and heat
uniform vec3 u_window;
#endif
varying vec2 v_uv;

void main() {
    vec4 picture = texture2D(u_picture, v_uv);
    vec4 flames = texture2D(u_flames, v_uv);
#ifdef HAZARDS
    vec3 position = scene_position(v_uv, 1e5);
    vec2 uv = (position.xz - u_window.xy) / u_window.z;
    float inside = clamp(20.0 - 40.0 * max(abs(uv.x - 0.5), abs(uv.y - 0.5)), 0.0, 1.0);
    vec2 hazards = texture2D(u_hazards, uv).xy;
    vec2 shown = inside * smoothstep(0.02, 0.2, hazards);
    float grey = dot(picture.rgb, vec3(0.3, 0.6, 0.1));
    picture.rgb = mix(picture.rgb, vec3(0.12 + 0.6 * grey), 0.7 * inside);
    picture.rgb = mix(picture.rgb, ramp(SMOKE_RAMP, hazards.x), 0.85 * shown.x);
    picture.rgb = mix(picture.rgb, ramp(HEAT_RAMP, hazards.y), 0.85 * shown.y);
    picture.a *= 1.0 - inside;
    flames *= 1.0 - 0.85 * inside;
#endif
    vec3 behind = picture.rgb * picture.rgb * (1.0 - flames.a);
    behind *= 1.0 - vec3(0.0, 0.5, 0.92) * clamp(1.6 * (flames.r - 3.0 * flames.b), 0.0, 1.0);  // or a blue sky turns flames pink
    vec3 colour = sqrt(behind + (1.0 - behind) * (1.0 - exp(-flames.rgb)));
    float dither = (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) * min(20.0 * flames.a, 1.0);
    gl_FragColor = vec4(colour + dither / 255.0, picture.a * (1.0 - flames.a) + clamp(0.2 * (flames.r - flames.b - 0.3), 0.0, 0.6));
}
