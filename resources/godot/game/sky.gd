extends WorldEnvironment
## The sun, the sky and the sea. The sun rises in the east at 6, and sets at 18.

const LATITUDE := deg_to_rad(36.0)
const SEA_M := 60_000.0

var _sun := DirectionalLight3D.new()
var _sky := ProceduralSkyMaterial.new()
var _sea := MeshInstance3D.new()


func _ready() -> void:
	environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = _sky
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.fog_enabled = true
	environment.fog_density = 0.00012
	environment.fog_sky_affect = 0.0
	var water := StandardMaterial3D.new()
	var plane := PlaneMesh.new()
	water.albedo_color = Color(0.06, 0.42, 0.58, 0.8)
	water.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	water.roughness = 0.25
	plane.size = Vector2.ONE * SEA_M
	plane.subdivide_width = 63
	plane.subdivide_depth = 63
	_sea.mesh = plane
	_sea.material_override = water
	_sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	_sun.shadow_enabled = true
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	add_child(_sun)
	add_child(_sea)


func _process(_delta: float) -> void:
	_sea.position = (get_viewport().get_camera_3d().global_position * Vector3(1.0, 0.0, 1.0)).snappedf(100.0)


## Sets the sun and the sky's colours for an hour of the day.
func set_hour(hour: float) -> void:
	var angle := deg_to_rad(15.0 * (hour - 12.0))
	var toward := Vector3(-sin(angle), cos(angle) * cos(LATITUDE), cos(angle) * sin(LATITUDE))
	var day := smoothstep(-0.15, 0.25, toward.y)
	var high := smoothstep(0.0, 0.5, toward.y)
	var horizon := Color(0.1, 0.12, 0.25).lerp(Color(0.95, 0.7, 0.55).lerp(Color(0.72, 0.83, 0.93), high), day)
	_sun.basis = Basis.looking_at(-Vector3(toward.x, maxf(toward.y, 0.15), toward.z))
	_sun.light_color = Color(1.0, 0.7, 0.45).lerp(Color(1.0, 0.95, 0.85), high)
	_sun.light_energy = day * lerpf(0.85, 0.5, high)
	_sky.sky_top_color = Color(0.04, 0.06, 0.2).lerp(Color(0.27, 0.5, 0.82), day)
	_sky.sky_horizon_color = horizon
	_sky.ground_horizon_color = horizon
	_sky.ground_bottom_color = Color(0.03, 0.2, 0.4) * day
	environment.fog_light_color = horizon
	environment.ambient_light_color = Color(0.25, 0.28, 0.42).lerp(Color(0.6, 0.64, 0.72), day)
