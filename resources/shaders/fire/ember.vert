// One of the fluid's embers, as a short streak along its path.
#include "common/view.glsl"
#include "fire/fluid/fluid.glsl"
#include "fire/flames.glsl"
in vec4 a_ember;  // the corner, and its texel
uniform sampler2D u_embers;
out vec4 v_corner;  // then how far ahead it is, and how bright

const float TRAIL_S = 0.025;

void main() {
    vec4 ember = texture(u_embers, a_ember.zw);
    vec2 uv = fluid_uv(ember.xz);
    vec3 position = ember.xyz + vec3(0.0, u_fluid_ground_m + texture(u_feed, uv).w, 0.0);
    vec4 head = project(position);
    vec4 tail = project(position - TRAIL_S * vec3(velocity_at(uv), 3.0).xzy);
    vec2 pixel = 2.0 * u_flame_params.xy;
    vec2 span = (head.xy / head.w - tail.xy / tail.w) / pixel;
    vec2 along = normalize(span + 1e-5);
    float radius_px = 0.013 / (head.w * 0.83 * u_flame_params.y);
    float drawn_px = clamp(radius_px, 0.8, 2.2);
    vec2 corner = a_ember.x * (drawn_px + 0.5 * min(length(span), 14.0)) * along + a_ember.y * drawn_px * vec2(-along.y, along.x);
    float twinkle = 0.65 + 0.35 * sin(19.0 * ember.w + 90.0 * a_ember.z);
    v_corner = vec4(a_ember.xy, depth_m(position), clamp(ember.w, 0.0, 1.0) * twinkle * min(radius_px / drawn_px, 1.0) * fluid_edge(uv));
    gl_Position = step(1e-3, ember.w) * step(0.8, min(head.w, tail.w)) * vec4(head.xy / head.w + corner * pixel, 0.0, 1.0);
}
