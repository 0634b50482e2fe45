// Each texel is an ember: x, its height above the ground, z, and the seconds that it has left.
// It rides the velocity and rises in the heat. A spent one looks for a flame to start from.
#include "fire/fluid/fluid.glsl"
#include "fire/fluid/step.glsl"
#include "common/random.glsl"
uniform sampler2D u_embers;
in vec2 v_uv;
out vec4 o_colour;

void main() {
    vec4 ember = texture(u_embers, v_uv);
    vec4 own_random = random4(vec3(v_uv * 91.7, 1.0));
    vec2 uv = fluid_uv(ember.xz);
    vec2 eddy = sin(u_step.w * (1.5 + 2.0 * own_random.zw) + 40.0 * own_random.xy + 0.8 * ember.y);
    ember.xz += u_step.z * (velocity_at(uv) * (1.0 + 0.12 * ember.y) + 0.9 * eddy);
    ember.y += u_step.z * (0.3 + 1.6 * own_random.x + 3.5 * texture(u_fields, uv).y * (0.3 + own_random.y));
    ember.w = (ember.w - u_step.z) * within_fluid(uv);
    vec4 life_random = random4(vec3(v_uv * 57.3, mod(31.0 * u_step.w, 211.0)));
    vec2 start = 0.5 + (life_random.xy - 0.5) * (0.15 + 0.85 * own_random.z);  // more of them near the viewpoint
    bool born = ember.w <= 0.0 && life_random.z < 14.0 * u_step.z * (texture(u_fields, start).z - 0.15) * texture(u_feed, start).z;
    o_colour = born ? vec4(u_fluid.x + u_fluid.z * start.x, 0.4 + 2.0 * own_random.w * own_random.w, u_fluid.y + u_fluid.z * start.y, 1.0 + 3.0 * life_random.w) : ember;
}
