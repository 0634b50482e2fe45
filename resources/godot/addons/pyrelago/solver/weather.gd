extends RefCounted
## A scenario's wind through time, its dryness, its pace and its random rolls.

const Rolls := preload("rolls.gd")
const Settings := preload("../data/settings.gd")
const CALM := {"seed": 0, "dryness": 1.0, "pace": 1.0, "gusts": 0.0, "wind_keys": [[0.0, 0.0, 0.0]]}

## The scenario's weather, with the fields of CALM. A wind key is a time, a speed and a bearing; the first is at time 0.
var plan: Dictionary
var rolls: Rolls
var dryness: float
var pace: float

var _settings: Settings


func _init(settings: Settings, scenario: Dictionary = CALM) -> void:
	_settings = settings
	for name: String in CALM:
		plan[name] = scenario[name]
	plan = plan.duplicate(true)
	rolls = Rolls.new(plan.seed)
	dryness = plan.dryness
	pace = plan.pace


## Sets a steady wind from a time on. Old keys are kept for as long as smoke has drifted by them. Of several changes
## before one tick, only the last is kept.
func set_wind(time_s: float, speed_m_s: float, bearing_deg: float) -> void:
	var before := steady_at(time_s)
	var keys: Array = plan.wind_keys
	while keys and keys[-1][0] >= time_s:
		keys.pop_back()
	while keys.size() > 2 and keys[2][0] < time_s - 2.0 * _settings.smoke_life_s:
		keys.pop_front()
	if keys and ceilf(keys[-1][0] / _settings.tick_s) == ceilf(time_s / _settings.tick_s):
		keys[-1] = [keys[-1][0], speed_m_s, fposmod(bearing_deg, 360.0)]
	else:
		keys.append_array([[time_s, before[0], before[1]], [time_s, speed_m_s, fposmod(bearing_deg, 360.0)]])


## Takes a scenario's wind, gusts, dryness and pace from a time on. Its seed is not, since rolls have been made.
func switch_to(time_s: float, scenario: Dictionary) -> void:
	var past: Array = plan.wind_keys
	plan.wind_keys = scenario.wind_keys
	var now := steady_at(time_s)
	plan.wind_keys = past
	set_wind(time_s, now[0], now[1])
	past.append_array(scenario.wind_keys.filter(func(key: Array) -> bool: return key[0] > time_s))
	plan.gusts = scenario.gusts
	plan.dryness = scenario.dryness
	plan.pace = scenario.pace
	dryness = scenario.dryness
	pace = scenario.pace


## Returns the east and south of the wind over open, level ground, with gusts.
func wind_at(time_s: float) -> PackedFloat64Array:
	var steady := steady_at(time_s)
	var east := steady[0] * sin(deg_to_rad(steady[1]))
	var south := -steady[0] * cos(deg_to_rad(steady[1]))
	var gusts: float = plan.gusts
	var knots := time_s / _settings.gust_s
	var gust := 1.0 + gusts * (2.0 * rolls.smooth_roll(0, Rolls.GUST, knots) - 1.0)
	var veer := gusts * _settings.gust_veer * (2.0 * rolls.smooth_roll(0, Rolls.VEER, knots) - 1.0)
	return [east * gust - south * veer, south * gust + east * veer]


## Returns the wind's speed and bearing without gusts. From key to key it turns the shorter way.
func steady_at(time_s: float) -> PackedFloat64Array:
	var keys: Array = plan.wind_keys
	var index := keys.size() - 1
	while index > 0 and keys[index][0] > time_s:
		index -= 1
	var key := PackedFloat64Array(keys[index])
	if index + 1 == keys.size():
		return key.slice(1)
	var next := PackedFloat64Array(keys[index + 1])
	var share := (time_s - key[0]) / (next[0] - key[0])
	return [key[1] + share * (next[1] - key[1]), key[2] + share * (fmod(next[2] - key[2] + 540.0, 360.0) - 180.0)]
