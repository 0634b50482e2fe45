extends RefCounted
## Simulates one island's fire, tick by tick, by the editor's rules. How a tick's work is sliced does not change the
## result.

const Burn := preload("../data/burn.gd")
const BurningCells := preload("burning_cells.gd")
const BurningObjects := preload("burning_objects.gd")
const Files := preload("../data/files.gd")
const GroundFront := preload("ground_front.gd")
const SeedPlacer := preload("seed_placer.gd")
const Seeds := preload("seeds.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
const Weather := preload("weather.gd")
## A frame does this many times its share of the work that is expected, so that little is left for the tick's end.
const WORK_MARGIN := 1.25
const SAVED: Array[String] = ["_ignitions", "_begun", "_emitted_cells", "_steps", "_last_steps"]

var front: GroundFront
## Called between the steps of a tick that is being finished.
var between_steps: Callable

var _burn: Burn
var _tick: Tick
var _seeds: Seeds
var _burning_objects: BurningObjects
var _seed_placer: SeedPlacer
var _burning_cells: BurningCells
## The ignitions that are still to come, in order of time.
var _ignitions: Array[Dictionary] = []
var _begun := false
var _emitted_cells := 0
## The steps of work done in this tick, and in the last.
var _steps := 0
var _last_steps := 0


func _init(burn: Burn, settings: Settings, weather: Weather, time_s: float) -> void:
	_burn = burn
	_tick = Tick.new(settings, weather)
	_tick.number = _tick.number_at(time_s)
	_seeds = Seeds.new(_tick)
	front = GroundFront.new(burn, _seeds, _tick)
	_burning_objects = BurningObjects.new(burn, _seeds, front.walls, _tick)
	_seed_placer = SeedPlacer.new(burn, front, _burning_objects, _tick)
	_burning_cells = BurningCells.new(burn, front, _burning_objects, _seeds, _tick)


## Returns all that the fire's future depends on besides the burn and the weather, even in the middle of a tick.
func save_state() -> Dictionary:
	return {
		"fields": Files.values_of(self, SAVED),
		"tick": Files.values_of(_tick, Tick.SAVED),
		"front": Files.values_of(front, GroundFront.SAVED),
		"walls": Files.values_of(front.walls, GroundFront.Walls.SAVED),
		"seeds": _seeds.save_state(),
		"objects": _burning_objects.save_state(),
		"doses": _burning_cells.save_state(),
	}


## Has a new solver go on from what `save_state` returned.
func load_state(state: Dictionary) -> void:
	Files.fill(self, state.fields)
	Files.fill(_tick, state.tick)
	Files.fill(front, state.front)
	Files.fill(front.walls, state.walls)
	_seeds.load_state(state.seeds)
	_burning_objects.load_state(state.objects)
	_burning_cells.load_state(state.doses)


## Adds an ignition or water, with the fields of a scenario's. One for the present time, within a tick, comes after that
## tick's work, so that it does not matter how much of that was done.
func add(spot: Dictionary, now_s: float) -> void:
	move_to(now_s)
	var is_within_tick := _is_within_tick(now_s)
	if is_within_tick:
		_finish_tick()
	if spot.get("water"):
		_seeds.add_water(Shape.from_spot(spot, _burn.island.west, _burn.island.north), spot.time_s)
	elif is_within_tick:
		_light(spot)
	else:
		_ignitions.insert(_ignitions.bsearch_custom(spot, _is_sooner, false), spot)
		if _tick_of(spot) <= _tick.number:
			_begin_tick()


## Takes another plan of the weather. A tick that is under way keeps its wind.
func set_weather(plan: Dictionary, now_s: float) -> void:
	var is_under_way := move_to(now_s)
	if is_under_way and (plan.dryness != _tick.weather.dryness or plan.pace != _tick.weather.pace):
		_finish_tick()
	_tick.weather.plan = plan
	_tick.weather.dryness = plan.dryness
	_tick.weather.pace = plan.pace
	if not _is_within_tick(now_s):
		_tick.begin()


## Switches to the burn's edited objects, given each old index's new one.
func renumber(moved: Dictionary[int, int]) -> void:
	_burning_objects.renumber(moved)
	_burning_cells.renumber(moved)


## Returns whether nothing is burning, and no ignition is still to come.
func is_out() -> bool:
	return _is_idle() and _ignitions.is_empty()


## Returns whether all the work is done that `finish_at` would do.
func is_done_at(time_s: float) -> bool:
	if is_out():
		return true
	return _tick.number == _tick.number_at(time_s) and (not _is_within_tick(time_s) or _begun and not _has_work())


## Finishes the ticks that are over. Returns whether one is under way, which it has then begun.
func move_to(time_s: float) -> bool:
	var present := _tick.number_at(time_s)
	while _tick.number < present:
		var next_lit := _tick_of(_ignitions[0]) if _ignitions else present
		if _burning_objects.is_idle() and not _has_work() and next_lit > _tick.number:
			_tick.number = front.next_due(mini(next_lit, present))
		else:
			_finish_tick()
			_tick.number += 1
		_begun = false
	if _is_within_tick(time_s) and not is_out():
		_begin_tick()
		return true
	return false


## Finishes the ticks that are over, and does the share of the present one that falls to a frame of `step_s`.
func advance_to(time_s: float, step_s: float) -> void:
	if move_to(time_s):
		var gone := time_s * _tick.per_second - _tick.number
		var share := minf(step_s * _tick.per_second, gone)
		var known_steps := (
			_burning_objects.pending.size()
			+ _seeds.waiting.size()
			+ front.count_due()
			+ front.caught.size()
			- _emitted_cells
		)
		for _count in ceili(WORK_MARGIN * maxi(known_steps, _last_steps - _steps) * share / (share + 1.0 - gone)):
			if not _step():
				break


## Finishes the ticks that are over and the one that is under way, which looks less than a tick ahead.
func finish_at(time_s: float) -> void:
	if move_to(time_s):
		_finish_tick()


func _finish_tick() -> void:
	_begin_tick()
	while _step():
		between_steps.call()


func _has_work() -> bool:
	return _burning_objects.pending or _seeds.waiting or front.caught or front.count_due()


func _is_within_tick(time_s: float) -> bool:
	return time_s * _tick.per_second - _tick.number > Tick.ROUNDING


func _begin_tick() -> void:
	var fresh := not _begun
	if fresh:
		_begun = true
		_last_steps = _steps
		_steps = 0
		_tick.begin()
	while _ignitions and _tick_of(_ignitions[0]) <= _tick.number:
		_light(_ignitions.pop_front())
	if fresh:
		_burning_objects.begin_tick()


func _light(ignition: Dictionary) -> void:
	var island := _burn.island
	var shape := Shape.from_spot(ignition, island.west, island.north)
	var floor_m := maxf(island.height_at(shape.x, shape.z), 0.0)
	if ignition.dynamite:
		_burn.add_blast(ignition.time_s, Vector3(shape.x, floor_m + shape.top, shape.z), shape.radius)
	var fire_seed := _seeds.ignition_seed(ignition, shape, floor_m, island.spacing_m)
	if ignition.get("object"):
		var target := _burn.objects.ids.find(ignition.object)
		if target != BurningObjects.NONE:
			_burning_objects.ignite_object(target, fire_seed.time_s, fire_seed.root)
		if fire_seed.is_bare_point():
			fire_seed.objects_m = -1.0
	_seed_placer.place_seed(fire_seed)


## Does one step of the tick, and returns whether there was one. The order is objects, their seeds, the ground front,
## what its cells emit, and then those seeds.
func _step() -> bool:
	if _burning_objects.pending:
		_burning_objects.burn_next()
	elif _emitted_cells == 0 and _seeds.waiting:
		_seed_placer.place_seed(_seeds.waiting.pop_front())
	elif _emitted_cells == 0 and front.count_due():
		front.visit_next()
	elif front.caught:
		_burning_cells.emit_from_cell(front.caught[_emitted_cells])
		_emitted_cells += 1
		if _emitted_cells == front.caught.size():
			front.caught.clear()
			_emitted_cells = 0
	else:
		return false
	_steps += 1
	return true


func _is_idle() -> bool:
	return front.is_empty() and _burning_objects.is_idle() and not _has_work()


func _tick_of(ignition: Dictionary) -> int:
	return int(ignition.time_s / _tick.settings.tick_s)


static func _is_sooner(one: Dictionary, other: Dictionary) -> bool:
	return one.time_s < other.time_s
