extends Environment
## The editor's sky, ambient light, haze and tone curve.

const Daylight := preload("daylight.gd")
const SHADER := preload("../shaders/horizon/sky.gdshader")
## The editor's tone curve is not one of Godot's, so it is a colour correction. That reads a picture which ends at
## white, so all light is scaled by this first.
const EXPOSURE := 0.7
const SHOULDER := 0.8
const CURVE_STEPS := 256
## The distance by which the editor's haze is scaled, for an eye at the sea's level.
const HAZE_M := 5000.0
const MAX_SIGHT_M := 28_000.0

var _material := ShaderMaterial.new()
var _fitted_to := Vector2.ZERO


func _init() -> void:
	_material.shader = SHADER
	background_mode = BG_SKY
	sky = Sky.new()
	sky.sky_material = _material
	sky.radiance_size = Sky.RADIANCE_SIZE_32  # it is a smooth gradient
	sky.process_mode = Sky.PROCESS_MODE_QUALITY
	ambient_light_source = AMBIENT_SOURCE_COLOR
	tonemap_exposure = EXPOSURE
	adjustment_enabled = true
	adjustment_color_correction = _tone_curve()
	fog_mode = FOG_MODE_DEPTH
	fog_density = 1.0
	fog_depth_begin = 0.0
	fog_sky_affect = 0.0


## Sets the colours of the sky, the haze and the ambient light.
func show_daylight(daylight: Daylight) -> void:
	var haze := daylight.horizon.lerp(daylight.glow, 0.08)
	for parameter: String in ["toward_light", "toward_disc", "direct", "zenith", "horizon"]:
		_material.set_shader_parameter(parameter, daylight.get(parameter))
	_material.set_shader_parameter(&"sun_glow", daylight.glow)
	_material.set_shader_parameter(&"haze", haze)
	fog_light_color = Daylight.encoded(haze)
	ambient_light_color = Daylight.encoded(daylight.ambient())


## Makes the haze hide a camera's far plane, and be as thick as the editor's halfway there.
func fit_haze(camera: Camera3D) -> void:
	var has_haze := camera.projection != Camera3D.PROJECTION_ORTHOGONAL
	var sight_m := minf(camera.far, MAX_SIGHT_M)
	var haze_m := snappedf(HAZE_M + 5.0 * maxf(camera.global_position.y, 0.0), 10.0)
	if has_haze != fog_enabled or Vector2(sight_m, haze_m) != _fitted_to:
		_fitted_to = Vector2(sight_m, haze_m)
		var depth := 0.5 * sight_m / haze_m
		fog_enabled = has_haze
		fog_depth_end = sight_m
		fog_depth_curve = log(1.0 - 1.0 / (1.0 + 0.1 * depth + 0.3 * depth * depth)) / log(0.5)


static func _tone_curve() -> Texture2D:
	var curve := GradientTexture1D.new()
	var offsets := PackedFloat32Array()
	var colours := PackedColorArray()
	for step in CURVE_STEPS:
		var shown := step / (CURVE_STEPS - 1.0)
		var light := Color(shown, shown, shown).srgb_to_linear().r / EXPOSURE
		offsets.append(shown)
		colours.append(Daylight.encoded(Vector3.ONE * light / sqrt(1.0 + SHOULDER * light * light)))
	curve.gradient = Gradient.new()
	curve.gradient.offsets = offsets
	curve.gradient.colors = colours
	return curve
