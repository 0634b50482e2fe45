extends RefCounted
## Simulates one island's fire, tick by tick, by the editor's rules. A tick's work is shared out over the frames that it
## lasts, and how it is sliced does not change the result.

const Burn := preload("../data/burn.gd")
const BurningCells := preload("burning_cells.gd")
const BurningObjects := preload("burning_objects.gd")
const GroundFront := preload("ground_front.gd")
const SeedPlacer := preload("seed_placer.gd")
const Seeds := preload("seeds.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
const Weather := preload("weather.gd")
## A sum of frames' lengths may miss a tick by this share of one.
const ROUNDING := 1e-6
## A frame does this many times its share of the work that is expected, so that little is left for the tick's end.
const WORK_MARGIN := 1.25

var front: GroundFront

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
	_tick.number = int(time_s * _tick.per_second + ROUNDING)
	_seeds = Seeds.new(_tick)
	front = GroundFront.new(burn, _seeds, _tick)
	_burning_objects = BurningObjects.new(burn, _seeds, front.walls, _tick)
	_seed_placer = SeedPlacer.new(burn, front, _burning_objects, _tick)
	_burning_cells = BurningCells.new(burn, front, _burning_objects, _seeds, _tick)


## Adds an ignition. It has the fields of a scenario's, and a time that has not passed.
func ignite(ignition: Dictionary) -> void:
	_ignitions.insert(_ignitions.bsearch_custom(ignition, _is_sooner, false), ignition)
	if _tick_of(ignition) <= _tick.number:
		_begin_tick()


## Adds water. It has the fields of a scenario's.
func douse(water: Dictionary) -> void:
	_seeds.add_water(Shape.from_spot(water, _burn.island.west, _burn.island.north), water.time_s)


## Reads the wind again. Call it when the wind has been set, which may have been for this very tick.
func refresh_wind() -> void:
	_tick.begin()


## Switches to the burn's edited objects, given each old index's new one.
func renumber(moved: Dictionary[int, int]) -> void:
	_burning_objects.renumber(moved)
	_burning_cells.renumber(moved)


## Returns whether nothing is burning, and no ignition is still to come.
func is_out() -> bool:
	return _is_idle() and _ignitions.is_empty()


## Finishes the ticks that are over, and does the share of the present one that falls to a frame of `step_s`.
func advance_to(time_s: float, step_s: float) -> void:
	var present := int(time_s * _tick.per_second + ROUNDING)
	while _tick.number < present:
		var next_lit := _tick_of(_ignitions[0]) if _ignitions else present
		if _is_idle() and next_lit > _tick.number:
			_tick.number = mini(next_lit, present)
		else:
			finish_tick()
			_tick.number += 1
		_begun = false
	var gone := time_s * _tick.per_second - present
	if gone > ROUNDING and not is_out():
		_begin_tick()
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


## Does the rest of the present tick's work, which looks less than a tick ahead.
func finish_tick() -> void:
	_begin_tick()
	while _step():
		pass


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
## what its cells emit, and those seeds.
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
	return front.is_empty() and _burning_objects.is_idle() and _seeds.waiting.is_empty() and front.caught.is_empty()


func _tick_of(ignition: Dictionary) -> int:
	return int(ignition.time_s / _tick.settings.tick_s)


static func _is_sooner(one: Dictionary, other: Dictionary) -> bool:
	return one.time_s < other.time_s
