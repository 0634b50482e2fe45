extends RefCounted
## The tick that one island's fire is in, and its wind.

const Rolls := preload("rolls.gd")
const Settings := preload("../data/settings.gd")
const Weather := preload("weather.gd")

var settings: Settings
var weather: Weather
var rolls: Rolls
var per_second: float
var number := 0
var now_s := 0.0

var _east := 0.0
var _south := 0.0


func _init(of: Settings, under: Weather) -> void:
	settings = of
	weather = under
	rolls = under.rolls
	per_second = 1.0 / of.tick_s


## Rounded to 32 bits, wherever the editor keeps a number so.
static func f32(value: float) -> float:
	return PackedFloat32Array([value])[0]


func begin() -> void:
	now_s = number * settings.tick_s
	var wind := weather.wind_at(now_s)
	_east = wind[0]
	_south = wind[1]


## The time of the first tick that is this long from now, and not this one.
func after(delay_s: float) -> float:
	return (number + maxi(ceili(delay_s * per_second), 1)) * settings.tick_s


## East and south, at a place with this painted wind and this matrix.
func wind(painted: Vector2, flow: Vector4) -> PackedFloat64Array:
	return [painted.x + flow.x * _east + flow.y * _south, painted.y + flow.z * _east + flow.w * _south]


## For a try along an offset. It is linear in the cosine of the angle to the wind, and fades to 1 in calm.
func wind_factor(local: PackedFloat64Array, east: float, up: float, south: float) -> float:
	var speed := sqrt(local[0] * local[0] + local[1] * local[1])
	var product := speed * sqrt(east * east + up * up + south * south)
	var alignment := (local[0] * east + local[1] * south) / product if product > 0.0 else 0.0
	var full := settings.upwind_factor + (settings.downwind_factor - settings.upwind_factor) * (1.0 + alignment) / 2.0
	return 1.0 + (full - 1.0) * minf(speed / settings.full_wind_m_s, 1.0)


func try_chance(distance_m: float, flammability: float, intensity: float, wind_share: float) -> float:
	return settings.catch_chance * (1.0 - distance_m / settings.catch_range_m) * flammability * intensity * wind_share
