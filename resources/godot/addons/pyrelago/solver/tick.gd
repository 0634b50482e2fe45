extends RefCounted
## The solver's current tick: its number, time and wind, and the rules that depend on them.

const Rolls := preload("rolls.gd")
const Settings := preload("../data/settings.gd")
const Weather := preload("weather.gd")
## A sum of frames' lengths may miss a tick by this share of one.
const ROUNDING := 1e-6
const SAVED: Array[String] = ["number", "now_s", "_east", "_south"]

var settings: Settings
var weather: Weather
var rolls: Rolls
var per_second: float
var number := 0
var now_s := 0.0

var _east := 0.0
var _south := 0.0


func _init(world_settings: Settings, its_weather: Weather) -> void:
	settings = world_settings
	weather = its_weather
	rolls = its_weather.rolls
	per_second = 1.0 / world_settings.tick_s


## Returns a number rounded to 32 bits, for wherever the editor keeps one so.
static func f32(value: float) -> float:
	return PackedFloat32Array([value])[0]


## Returns the number of the tick that holds a time.
func number_at(time_s: float) -> int:
	return int(time_s * per_second + ROUNDING)


## Sets the time and the wind from the tick's number.
func begin() -> void:
	now_s = number * settings.tick_s
	var wind := weather.wind_at(now_s)
	_east = wind[0]
	_south = wind[1]


## Returns the time of the first later tick that is at least this long from now.
func time_after(delay_s: float) -> float:
	return (number + maxi(ceili(delay_s * per_second), 1)) * settings.tick_s


## Returns the east and south of the wind at a position that has this painted wind and this flow matrix.
func wind(painted: Vector2, flow: Vector4) -> PackedFloat64Array:
	return [painted.x + flow.x * _east + flow.y * _south, painted.y + flow.z * _east + flow.w * _south]


## Returns the factor by which the wind scales the chance of catching along an offset. It is linear in the cosine of the
## angle to the wind, and fades to 1 in calm.
func wind_factor(local: PackedFloat64Array, east: float, up: float, south: float) -> float:
	var speed := sqrt(local[0] * local[0] + local[1] * local[1])
	var product := speed * sqrt(east * east + up * up + south * south)
	var alignment := (local[0] * east + local[1] * south) / product if product > 0.0 else 0.0
	var full := settings.upwind_factor + (settings.downwind_factor - settings.upwind_factor) * (1.0 + alignment) / 2.0
	return 1.0 + (full - 1.0) * minf(speed / settings.full_wind_m_s, 1.0)


## Returns the chance that a fire lights an object in one tick.
func catch_chance(distance_m: float, flammability: float, intensity: float, wind_share: float) -> float:
	return settings.catch_chance * (1.0 - distance_m / settings.catch_range_m) * flammability * intensity * wind_share
