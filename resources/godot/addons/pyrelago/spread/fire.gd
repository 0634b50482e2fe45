extends RefCounted
## One island's live fire: what happens in each tick, and in what order.
## A tick's work is shared out over the frames that it lasts. How it is sliced changes nothing.

const Burn := preload("../data/burn.gd")
const Front := preload("front.gd")
const Seeds := preload("seeds.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Sowing := preload("sowing.gd")
const Throwing := preload("throwing.gd")
const Tick := preload("tick.gd")
const Town := preload("town.gd")
const Weather := preload("weather.gd")
## A sum of frames' lengths may miss a tick by this share of one.
const ROUNDING := 1e-6
## A frame does this many times its share of the work that is expected, so that little is left for the tick's end.
const HASTE := 1.25

var front: Front

var _burn: Burn
var _tick: Tick
var _seeds: Seeds
var _town: Town
var _sowing: Sowing
var _throwing: Throwing
## In order of time.
var _ignitions: Array[Dictionary] = []
var _begun := false
var _thrown := 0
## Visits, turns and seeds, in this tick and in the last.
var _steps := 0
var _last_steps := 0


func _init(burn: Burn, settings: Settings, weather: Weather, time_s: float) -> void:
	_burn = burn
	_tick = Tick.new(settings, weather)
	_tick.number = int(time_s * _tick.per_second + ROUNDING)
	_seeds = Seeds.new(_tick)
	front = Front.new(burn, _seeds, _tick)
	_town = Town.new(burn, _seeds, front.walls, _tick)
	_sowing = Sowing.new(burn, front, _town, _tick)
	_throwing = Throwing.new(burn, front, _town, _seeds, _tick)


## It has the fields of a scenario's ignition, and a time that has not passed.
func ignite(ignition: Dictionary) -> void:
	_ignitions.insert(_ignitions.bsearch_custom(ignition, _is_sooner, false), ignition)
	if _tick_of(ignition) <= _tick.number:
		_begin()


func douse(water: Dictionary) -> void:
	_seeds.add_water(Shape.of_spot(water, _burn.island.west, _burn.island.north), water.time_s)


## Call it when the wind has been set, which may have been for this very tick.
func feel_wind() -> void:
	_tick.begin()


## Call it when the burn has renumbered its objects.
func renumber(moved: Dictionary[int, int]) -> void:
	_town.renumber(moved)


func is_out() -> bool:
	return _is_quiet() and _ignitions.is_empty()


## Finishes the ticks that are over, and does the share of the present one that falls to a frame of `step_s`.
func advance_to(time_s: float, step_s: float) -> void:
	var present := int(time_s * _tick.per_second + ROUNDING)
	while _tick.number < present:
		var next_lit := _tick_of(_ignitions[0]) if _ignitions else present
		if _is_quiet() and next_lit > _tick.number:
			_tick.number = mini(next_lit, present)
		else:
			finish_tick()
			_tick.number += 1
		_begun = false
	var gone := time_s * _tick.per_second - present
	if gone > ROUNDING and not is_out():
		_begin()
		var share := minf(step_s * _tick.per_second, gone)
		var in_sight := _town.turns.size() + _seeds.waiting.size() + front.count_due() + front.caught.size() - _thrown
		for _count in ceili(HASTE * maxi(in_sight, _last_steps - _steps) * share / (share + 1.0 - gone)):
			if not _step():
				break


## Does the rest of the present tick's work, which looks less than a tick ahead.
func finish_tick() -> void:
	_begin()
	while _step():
		pass


func _begin() -> void:
	var fresh := not _begun
	if fresh:
		_begun = true
		_last_steps = _steps
		_steps = 0
		_tick.begin()
	while _ignitions and _tick_of(_ignitions[0]) <= _tick.number:
		_light(_ignitions.pop_front())
	if fresh:
		_town.begin_tick()


func _light(ignition: Dictionary) -> void:
	var island := _burn.island
	var shape := Shape.of_spot(ignition, island.west, island.north)
	var floor_m := maxf(island.height_at(shape.x, shape.z), 0.0)
	if ignition.dynamite:
		_burn.add_blast(ignition.time_s, Vector3(shape.x, floor_m + shape.top, shape.z), shape.radius)
	_sowing.sow(_seeds.of_ignition(ignition, shape, floor_m, island.spacing_m))


## Objects, their seeds, the ground, what it throws, and those seeds. Returns whether there was anything to do.
func _step() -> bool:
	if _town.turns:
		_town.take_turn()
	elif _thrown == 0 and _seeds.waiting:
		_sowing.sow(_seeds.waiting.pop_front())
	elif _thrown == 0 and front.count_due():
		front.visit_next()
	elif front.caught:
		_throwing.throw_from(front.caught[_thrown])
		_thrown += 1
		if _thrown == front.caught.size():
			front.caught.clear()
			_thrown = 0
	else:
		return false
	_steps += 1
	return true


func _is_quiet() -> bool:
	return front.is_empty() and _town.is_quiet() and _seeds.waiting.is_empty() and front.caught.is_empty()


func _tick_of(ignition: Dictionary) -> int:
	return int(ignition.time_s / _tick.settings.tick_s)


static func _is_sooner(one: Dictionary, other: Dictionary) -> bool:
	return one.time_s < other.time_s
