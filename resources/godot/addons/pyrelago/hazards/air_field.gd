extends RefCounted
## The wind above the roofs and the coarse ground under it, which move smoke and lean flames.

const Island := preload("../data/island.gd")
const Weather := preload("../solver/weather.gd")
## A volume of smoke goes straight between multiples of this.
const STEP_S := 4.0

var weather: Weather

var _map: Island.Overview
var _hill_m: float
var _winds: Dictionary[int, Vector2] = {}


func _init(island: Island, its_weather: Weather) -> void:
	weather = its_weather
	_map = island.overview
	_hill_m = _map.hill_step * island.spacing_m


## Returns the east and south of the wind at a position, in the step that holds a time.
func wind_at(x: float, z: float, time_s: float) -> Vector2:
	var step := int(time_s / STEP_S)
	if not _winds.has(step):
		var steady := weather.wind_at((step + 0.5) * STEP_S)
		_winds[step] = Vector2(steady[0], steady[1])
		_winds.erase(step - 64)
	var wind := _winds[step]
	var row := clampi(roundi(z / _hill_m), 0, _map.hill_rows - 1)
	var hills := _map.hills[row * _map.hill_columns + clampi(roundi(x / _hill_m), 0, _map.hill_columns - 1)]
	wind = Vector2(hills.x * wind.x + hills.y * wind.y, hills.z * wind.x + hills.w * wind.y)
	if not _map.wind:
		return wind
	row = clampi(roundi(z / _map.spacing_m), 0, _map.rows - 1)
	var painted := _map.wind[row * _map.columns + clampi(roundi(x / _map.spacing_m), 0, _map.columns - 1)]
	return wind.lerp(Vector2(painted.x, painted.y), painted.z)


## Returns the height of the coarse ground, or of the sea if that is higher.
func ground_height(x: float, z: float) -> float:
	var down := clampf(z / _map.spacing_m, 0.0, _map.rows - 1)
	var across := clampf(x / _map.spacing_m, 0.0, _map.columns - 1)
	var above := int(down) * _map.columns + int(across)
	var below := above + _map.columns * int(down < _map.rows - 1)
	var east := int(across < _map.columns - 1)
	var height := _map.height
	var upper := lerpf(height[above], height[above + east], fmod(across, 1.0))
	return maxf(lerpf(upper, lerpf(height[below], height[below + east], fmod(across, 1.0)), fmod(down, 1.0)), 0.0)
