extends Node3D
## The sun, or by night the moon, as two lights: one that casts shadows, and a faint one that does not.

const Daylight := preload("daylight.gd")
const SkyEnvironment := preload("sky_environment.gd")
const SHADOW_REACH_M := 200.0
## The share of the sun that a shadow takes. The rest stands in for light that bounces off sunlit things nearby.
const SHADOW_OPACITY := 0.86
const TYPICAL_ALBEDO := 0.15

var _shadowed := DirectionalLight3D.new()
var _unshadowed := DirectionalLight3D.new()


func _init() -> void:
	name = &"Sun"
	_shadowed.shadow_enabled = true
	_shadowed.directional_shadow_max_distance = SHADOW_REACH_M
	_shadowed.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	_shadowed.directional_shadow_split_1 = 0.2
	add_child(_shadowed)
	add_child(_unshadowed)


## Sets the direction and the colour of the light.
func show_daylight(daylight: Daylight) -> void:
	basis = Basis.looking_at(-daylight.toward_light, Vector3.UP if daylight.toward_light.y < 0.99 else Vector3.BACK)
	_unshadowed.light_color = Daylight.encoded((1.0 - SHADOW_OPACITY) * daylight.direct)
	_shadowed.light_color = Daylight.encoded(_shadowed_light(daylight))


## Returns the light of the sun that casts shadows. The Compatibility renderer adds that to the rest after encoding both
## as sRGB. So there it is less, and gives the right sum on a typical surface, which is tilted a little toward the sun.
static func _shadowed_light(daylight: Daylight) -> Vector3:
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		return SHADOW_OPACITY * daylight.direct
	var facing := lerpf(daylight.toward_light.y, 1.0, 0.2)
	var reflected := SkyEnvironment.EXPOSURE * TYPICAL_ALBEDO
	var shaded := reflected * (daylight.ambient() + (1.0 - SHADOW_OPACITY) * facing * daylight.direct)
	var sunlit := reflected * (daylight.ambient() + facing * daylight.direct)
	var added := (Daylight.encoded(sunlit) - Daylight.encoded(shaded)).srgb_to_linear()
	return Vector3(added.r, added.g, added.b) / (reflected * facing)
