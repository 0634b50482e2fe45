// The dark under a hole, as in the editor. It is far behind the ground, so that a cave shows, yet in front of the sea.
shader_type spatial;
render_mode world_vertex_coords, unshaded, depth_draw_always;

#define HAS_HOLES
#include "../common.gdshaderinc"
#include "patch.gdshaderinc"

const float VOID_M = 150.0;
const float WALL_M = 7.0;  // how far in the hole's sides are lit
const int WALL_STEPS = 12;
const vec3 WALL = vec3(0.05, 0.04, 0.033);
const vec3 DARK = vec3(0.003, 0.003, 0.004);

void fragment() {
	if (!is_hole(place.xz) || place.y <= 0.0) discard;
	vec3 ray = -(mat3(INV_VIEW_MATRIX) * VIEW);

	// The sooner the line of sight passes under solid ground, the higher up a side it would meet.
	int open = 0;
	while (open < WALL_STEPS && is_hole(place.xz + ray.xz * WALL_M * float(open + 1) / float(WALL_STEPS))) open++;
	float lit = 1.0 - float(open) / float(WALL_STEPS);
	ALBEDO = shown(mix(DARK, WALL, lit * lit));
	ALPHA = 1.0;  // so that it casts no shadow

	vec4 behind = PROJECTION_MATRIX * vec4(VERTEX - VIEW * min(VOID_M, 0.95 * place.y / max(-ray.y, 1e-3)), 1.0);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	DEPTH = 0.5 + 0.5 * behind.z / behind.w;
#else
	DEPTH = behind.z / behind.w;
#endif
}
