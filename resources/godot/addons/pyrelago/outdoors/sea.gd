extends MeshInstance3D
## The sea: a level square that follows the camera, and reaches past the horizon.

const Assets := preload("../scenery/assets.gd")
const SHADER := preload("../shaders/horizon/sea.gdshader")
const WIDTH_M := 64_000.0
const QUADS := 64


func _init() -> void:
	name = &"Sea"
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * WIDTH_M
	plane.subdivide_width = QUADS - 1
	plane.subdivide_depth = QUADS - 1
	mesh = plane
	cast_shadow = SHADOW_CASTING_SETTING_OFF


## Moves under an eye. It is drawn with the game's material, or given null with the add-on's.
func follow(eye: Vector3, games_material: Material) -> void:
	var under := Vector3(eye.x, 0.0, eye.z).snappedf(WIDTH_M / QUADS)
	if under != position:
		position = under
	if games_material != material_override:
		material_override = games_material


## Makes the add-on's material, for the bed that a terrain's `coarse_ground` describes.
func use_bed(bed: Dictionary, assets: Assets) -> void:
	var material := assets.material(SHADER)
	material.render_priority = -2  # under a river's mouth
	for parameter: String in bed:
		material.set_shader_parameter(parameter, bed[parameter])
	(mesh as PlaneMesh).material = material
