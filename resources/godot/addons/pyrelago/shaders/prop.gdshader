// A prop or building in vertex colours, whose parts blacken, glow, burn into holes and fall.
// A vertex has its place on its face in UV, and its part and finish in UV2.
shader_type spatial;
render_mode world_vertex_coords, specular_disabled;

#include "common.gdshaderinc"
#include "burning_part.gdshaderinc"

varying vec3 paint;
varying vec3 state;

const float SIDING = 1.0;
const float SHINGLES = 3.0;
const float STRAW = 4.0;
const float PANES = 5.0;

void vertex() {
	int object = object_of(INSTANCE_CUSTOM, UV2.x);
	vec4 own_paint = object_texel(object, 2);
	state = state_of(object);
	paint = linear(abs(UV2.y - SIDING) < 0.5 ? mix(COLOR.rgb, own_paint.rgb, own_paint.a) : COLOR.rgb);
	NORMAL = true_normal(NORMAL, mat3(MODEL_MATRIX));
	VERTEX = fallen_vertex(VERTEX, MODEL_MATRIX[3].xyz, object, state.z);
}

void fragment() {
	float finish = round(UV2.y), used = state.y;
	bool lapped = finish == SIDING || finish == SHINGLES;
	vec2 board = finish == SIDING ? vec2(3.1, 0.3) : finish == SHINGLES ? vec2(0.62, 0.5) : finish == PANES ? vec2(0.5, 0.625) : vec2(0.3, 40.0);
	vec2 grid = UV / board;
	grid.x += lapped ? 0.43 * floor(grid.y) : 0.0;
	float planked = float(finish > 0.5 && finish != STRAW);
	vec2 cell = plank_and_seam(grid, board, length(fwidth(UV)), state.z);
	float plank = cell.x, seam = planked * cell.y;
	vec2 spot = UV + 37.0 * state.z;
	vec4 grain = texture(noise_map, spot * (finish == STRAW ? vec2(5.0, 0.7) : vec2(1.0)) / 26.0) - 0.5;
	vec3 albedo = paint * (1.0 + 0.4 * grain.x + 0.4 * planked * (plank - 0.5));
	albedo = finish == PANES ? mix(albedo, vec3(0.7, 0.65, 0.52), seam) : albedo * (1.0 - 0.5 * seam);

	vec4 burning = burning_at(spot, state, grain, seam);
	float heat = max(burning.y, finish == PANES ? 0.75 + burning.z : 0.0);
	if (finish > 0.5 && is_burnt_through(plank, grain, used)) discard;
	ALBEDO = shown(mix(albedo, vec3(0.02 + 0.035 * plank), burning.x));
	SPECULAR = 0.0;
	EMISSION = shown(glow(sqrt(state.x) * clamp(heat, 0.0, 1.0)));
}
