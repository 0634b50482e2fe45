// Advects the fields and fades them. Fuel feeds the reaction, which feeds the temperature, which feeds the smoke.
#include "fire/fluid/fluid.glsl"
#include "fire/fluid/step.glsl"
in vec2 v_uv;
out vec4 o_colour;

const vec3 FADING_S = vec3(5.0, 1.8, 0.22);

void main() {
    vec2 from = backtrace(v_uv, velocity_at(v_uv));
    vec4 fields = texture(u_fields, from) * within_fluid(from) * exp(-u_step.z / FADING_S.xyzz);
    vec4 feed = texture(u_feed, v_uv);
    vec2 position = u_fluid.xy + u_fluid.z * v_uv;
    float gusts = texture(u_noise, (position + vec2(-1.7, 2.6) * u_step.w) / 60.0).z;
    float fed = min(feed.x, 1.0) * min(0.35 + 1.2 * gusts, 1.0) * min(60.0 * u_step.z, 1.0);
    fields.zw = max(fields.zw, fed * vec2(1.0, feed.y / max(feed.x, 1e-3)));
    fields.y = max(fields.y, fields.z);
    fields.x += u_step.z * fields.y * (0.25 + 0.5 * min(feed.z, 1.0));
    o_colour = fields;
}
