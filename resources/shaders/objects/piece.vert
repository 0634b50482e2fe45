// One corner of one piece of a prop or building, as it stands, falls or lies at the playhead.
#include "common/view.glsl"
#include "common/shadow_caster.glsl"
#include "terrain/layers.glsl"
in vec4 a_vertex;  // in a unit box that stands on the origin; the face: 0 along x, 1 along z, 2 level, 3 round
in vec4 a_base;    // the middle of the piece's underside, from the foot; its form
in vec4 a_right;   // its own x axis, as scaled, slanted and turned; the height of its part's bottom
in vec4 a_up;      // its y axis; its part's height
in vec4 a_front;   // its z axis; 1 if a finer mesh is drawn in this one's place
in vec4 a_size;    // along those axes; its finish
in vec4 a_paint;   // and a number that differs from piece to piece
in vec4 a_foot;    // the ground under the placement's origin; 0 if it is hidden
in vec4 a_owner;   // the direction to the building's middle; 1 if it is selected; the object's index
in vec4 a_fire;    // when it caught, got air, was spent, and was out
in vec4 a_state;   // when it fell; its fuel; its value in a tint; 1 for a placement preview
#ifdef MODEL
in vec3 a_colour;  // of an imported mesh's corner
#endif
#include "objects/piece_pose.glsl"
out vec3 v_ray;
out vec4 v_local;  // metres within the piece before it is scaled, and the face
out vec3 v_scale;
out vec4 v_size;
out vec4 v_paint;
out vec4 v_state;  // intensity, char, how strongly it is highlighted, and the tint
out vec3 v_light;  // the sun, the sky, and 1 for a preview

const float GABLE = 1.0, BARREL = 2.0, CONE = 3.0, WHEEL = 4.0;

vec3 shaped(vec3 unit) {
    if (a_base.w == GABLE) unit.x *= 1.0 - unit.y;
    if (a_base.w == BARREL) unit.xz *= 1.0 - 0.24 * abs(unit.y - 0.5);
    if (a_base.w == CONE) unit.xz *= 1.0 - unit.y * (0.75 + 0.25 * unit.y);
    if (a_base.w == WHEEL) unit = vec3(unit.y - 0.5, 0.5 - unit.x, unit.z);
    return unit * a_size.xyz;
}

void main() {
    vec3 within = shaped(a_vertex.xyz);
    vec3 offset = posed_offset(within);
    vec3 position = a_foot.xyz + offset;
#if defined(SHADOW)
    gl_Position = shadow_clip(position, offset.y) * a_foot.w;
    v_paint = vec4(1.0);
#elif defined(SELECTION)
    gl_Position = project(outlined(position)) * a_foot.w * (1.0 - a_front.w) * a_owner.z;
    v_paint = vec4(1.0);
#else
    v_ray = position - EYE;
    v_local = vec4(within, a_vertex.w);
    v_scale = piece_scale();
    v_size = a_size;
    v_paint = a_paint;
#ifdef MODEL
    v_paint.rgb = a_colour;
#endif
    v_state = piece_state();
    v_light = piece_light(offset);
    gl_Position = project(position) * a_foot.w * (1.0 - a_front.w);
#endif
}
