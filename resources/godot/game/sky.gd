extends WorldEnvironment
## The sun, the sky and the sea, lit as in the editor. The sun rises in the east at 6, and sets at 18.

const Daylight := preload("daylight.gd")
const SEA_M := 60_000.0
const SHADOW_REACH_M := 200.0
## The share of the sun that a shadow takes. The rest stands in for light that bounces off sunlit things nearby.
const SHADOW_OPACITY := 0.86
## The share of the sunlight that comes back off the ground.
const BOUNCE := 0.065
## The editor's tone curve is not one of Godot's, so it is a colour correction. That reads a picture which ends at
## white, so all light is scaled by this first.
const EXPOSURE := 0.7
const SHOULDER := 0.8
const CURVE_STEPS := 256
const TYPICAL_ALBEDO := 0.15

var _sun := DirectionalLight3D.new()
var _unshadowed_sun := DirectionalLight3D.new()
var _sky := ShaderMaterial.new()
var _sea := MeshInstance3D.new()


func _ready() -> void:
	_sky.shader = preload("sky.gdshader")
	environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = _sky
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.tonemap_exposure = EXPOSURE
	environment.adjustment_enabled = true
	environment.adjustment_color_correction = _tone_curve()
	environment.fog_enabled = true
	environment.fog_density = 0.00004
	environment.fog_sky_affect = 0.0
	var water := StandardMaterial3D.new()
	var plane := PlaneMesh.new()
	water.albedo_color = Color(0.06, 0.33, 0.52, 0.85)
	water.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	water.render_priority = -2  # under a river's mouth
	water.roughness = 0.25
	water.metallic_specular = 0.2
	plane.size = Vector2.ONE * SEA_M
	plane.subdivide_width = 63
	plane.subdivide_depth = 63
	_sea.mesh = plane
	_sea.material_override = water
	_sun.shadow_enabled = true
	_sun.directional_shadow_max_distance = SHADOW_REACH_M
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	_sun.directional_shadow_split_1 = 0.2
	add_child(_sun)
	add_child(_unshadowed_sun)
	add_child(_sea)


func _process(_delta: float) -> void:
	_sea.position = (get_viewport().get_camera_3d().global_position * Vector3(1.0, 0.0, 1.0)).snappedf(100.0)


## Sets the sun and the sky's colours for an hour of the day.
func set_hour(hour: float) -> void:
	var light := Daylight.new(hour)
	for parameter: String in ["toward_light", "toward_disc", "direct", "zenith", "horizon"]:
		_sky.set_shader_parameter(parameter, light.get(parameter))
	_sky.set_shader_parameter(&"sun_glow", light.glow)
	environment.fog_light_color = _encoded(light.horizon.lerp(light.glow, 0.2))
	var ambient := light.sky + BOUNCE * light.direct
	environment.ambient_light_color = _encoded(ambient)
	_shine(_unshadowed_sun, light.toward_light, (1.0 - SHADOW_OPACITY) * light.direct)
	_shine(_sun, light.toward_light, _shadowed_light(light.direct, ambient, light.toward_light))


## Returns the light of the sun that casts shadows. The Compatibility renderer adds that to the rest after encoding both
## as sRGB. So there it is less, and gives the right sum on a typical surface, which is tilted a little toward the sun.
static func _shadowed_light(direct: Vector3, ambient: Vector3, toward_light: Vector3) -> Vector3:
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		return SHADOW_OPACITY * direct
	var facing := lerpf(toward_light.y, 1.0, 0.2)
	var reflected := EXPOSURE * TYPICAL_ALBEDO
	var shaded := reflected * (ambient + (1.0 - SHADOW_OPACITY) * facing * direct)
	var sunlit := reflected * (ambient + facing * direct)
	var added := (_encoded(sunlit) - _encoded(shaded)).srgb_to_linear()
	return Vector3(added.r, added.g, added.b) / (reflected * facing)


static func _shine(sun: DirectionalLight3D, toward: Vector3, light: Vector3) -> void:
	sun.basis = Basis.looking_at(-toward)
	sun.light_color = _encoded(light)


static func _tone_curve() -> Texture2D:
	var curve := GradientTexture1D.new()
	var offsets := PackedFloat32Array()
	var colours := PackedColorArray()
	for step in CURVE_STEPS:
		var shown := step / (CURVE_STEPS - 1.0)
		var light := Color(shown, shown, shown).srgb_to_linear().r / EXPOSURE
		offsets.append(shown)
		colours.append(_encoded(Vector3.ONE * light / sqrt(1.0 + SHOULDER * light * light)))
	curve.gradient = Gradient.new()
	curve.gradient.offsets = offsets
	curve.gradient.colors = colours
	return curve


static func _encoded(light: Vector3) -> Color:
	return Color(light.x, light.y, light.z).linear_to_srgb()
