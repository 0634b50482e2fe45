extends RefCounted
## Burns the objects in each tick: their fuel, air, collapse, blasts and embers, and their spread to each other.

const Burn := preload("../data/burn.gd")
const Files := preload("../data/files.gd")
const Objects := preload("../data/objects.gd")
const Rolls := preload("rolls.gd")
const Seeds := preload("seeds.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
const Walls := preload("walls.gd")
const NONE := -1
const SAVED: Array[String] = ["pending", "_supports", "_opened_s"]
const SAVED_OF_STATE: Array[String] = ["root", "used_s", "touched", "alone"]

## The objects that have not been updated in this tick, with the next one last.
var pending: Array[int] = []

var _burn: Burn
var _objects: Objects
var _seeds: Seeds
var _walls: Walls
var _tick: Tick
var _settings: Settings
## The objects that are burning or due to catch, by index.
var _active: Dictionary[int, State] = {}
var _supports: PackedInt32Array
var _opened_s := PackedFloat64Array()


## What the solver keeps for one burning object.
class State:
	var root: int
	var used_s := 0.0
	## Whether it has lit the ground.
	var touched := false
	## Whether all its neighbours have caught.
	var alone := false


func _init(burn: Burn, seeds: Seeds, walls: Walls, tick: Tick) -> void:
	_walls = walls
	_burn = burn
	_seeds = seeds
	_tick = tick
	_settings = tick.settings
	renumber({})


## Switches to the burn's objects, given each old index's new one.
func renumber(moved: Dictionary[int, int]) -> void:
	var old := _active
	_objects = _burn.objects
	_supports = _objects.supports.duplicate()
	_walls.reset()
	_active = {}
	_opened_s.clear()
	for open in _objects.room_open:
		_opened_s.append(-INF if open else INF)
	pending.assign(
		pending.map(func(was: int) -> int: return moved.get(was, NONE)).filter(func(at: int) -> bool: return at != NONE)
	)
	for was in moved:
		var index := moved[was]
		var state: State = old.get(was)
		if state:
			state.alone = false
			_active[index] = state
		if is_finite(_burn.fell_s[index]):
			_walls.note_fall(index)
			for listed in range(_objects.held_starts[index], _objects.held_starts[index + 1]):
				_supports[_objects.held[listed]] -= 1
		if (
			is_finite(_burn.fell_s[index])
			or (state and state.used_s >= _settings.breach_share * _objects.fuel_s[index])
		):
			_open_rooms(index)


## Returns what is kept of the objects as plain values, for `load_state`.
func save_state() -> Dictionary:
	var active := {}
	for index in _active:
		active[index] = Files.values_of(_active[index], SAVED_OF_STATE)
	return {"fields": Files.values_of(self, SAVED), "active": active}


## Takes what `save_state` returned.
func load_state(state: Dictionary) -> void:
	Files.fill(self, state.fields)
	for index: int in state.active:
		_active[index] = Files.fill(State.new(), state.active[index])


## Returns whether no object is burning or due to catch.
func is_idle() -> bool:
	return _active.is_empty()


## Lists the objects to update in this tick.
func begin_tick() -> void:
	pending.assign(_active.keys())
	pending.sort()
	pending.reverse()


## Updates the next pending object.
func burn_next() -> void:
	var index: int = pending.pop_back()
	if _burn.caught_s[index] < _tick.now_s:
		if _tick.now_s < _burn.out_s[index]:
			_burn_object(index, _active[index])
		if _tick.now_s >= _burn.out_s[index]:
			_active.erase(index)


## Makes an object catch at a time, unless it is fireproof, barred or due to catch sooner.
func ignite_object(index: int, time_s: float, root: int, from_object := NONE) -> void:
	if time_s >= _burn.caught_s[index] or _objects.flammability[index] == 0.0:
		return
	if _seeds.is_barred(root, _objects.shape(index).x, _objects.shape(index).z, time_s):
		return
	var room := _objects.room[index]
	var inherited := NONE if from_object == NONE else int(_burn.room[from_object])
	if room == NONE and inherited != NONE and _objects.room_placement[inherited] == _objects.placement[index]:
		room = inherited
	_active[index] = State.new()
	_active[index].root = root
	_burn.caught_s[index] = time_s
	_burn.room[index] = room
	_burn.vented_s[index] = -INF if room == NONE else _opened_s[room]
	_burn.note_times_changed(index)


## Returns the height of an object's underside above its ground. Once it has fallen, it is a heap on the same outline.
func bottom_of(index: int) -> float:
	return 0.0 if _is_down(index) else _objects.shapes[9 * index + 7]


## Returns the height of an object's top above its ground.
func top_of(index: int) -> float:
	var top_m := _objects.shapes[9 * index + 8]
	return minf(top_m - _objects.shapes[9 * index + 7], _settings.rubble_m) if _is_down(index) else top_m


## Returns the east and south of the wind at an object.
func wind_at(index: int) -> PackedFloat64Array:
	return _tick.wind(_objects.painted[index], _objects.flow[index])


## Returns the closed room that shelters an object, or NONE. One that opens in this tick is closed until the next.
func sheltering_room(index: int) -> int:
	var room := _objects.shelter[index]
	return room if room != NONE and _opened_s[room] >= _tick.now_s else NONE


## Returns whether a closed room keeps one object from lighting another. Its contents catch only from each other and its
## shell, and light only each other and their building.
func _is_separated_by_room(source: int, target: int) -> bool:
	var source_room := sheltering_room(source)
	var target_room := sheltering_room(target)
	if source_room == target_room:
		return false
	if target_room == NONE:
		return _objects.room_placement[source_room] != _objects.placement[target]
	return target_room not in _objects.shells.slice(_objects.shell_starts[source], _objects.shell_starts[source + 1])


func _is_down(index: int) -> bool:
	return _burn.fell_s[index] + _settings.fall_s <= _tick.now_s


func _burn_object(index: int, state: State) -> void:
	var now_s := _tick.now_s
	if _seeds.has_barriers and _seeds.is_wet(_objects.shape(index).x, _objects.shape(index).z, now_s):
		_spend_fuel(index, now_s)
		return
	if _burn.vented_s[index] == INF and _opened_s[int(_burn.room[index])] < INF:
		_burn.vented_s[index] = _opened_s[int(_burn.room[index])]
		_burn.note_times_changed(index)
	var heat := _burn.intensity(index, now_s)
	var fuel_s := _objects.fuel_s[index]
	var used_before_s := state.used_s
	if not _objects.blast_m[index]:
		state.used_s += heat * _settings.tick_s
	elif not state.used_s and now_s >= _burn.caught_s[index] + _settings.fuse_s:
		_explode(index)
		state.used_s = fuel_s
	if used_before_s <= _settings.breach_share * fuel_s and _settings.breach_share * fuel_s <= state.used_s:
		_open_rooms(index)
	if state.used_s >= _settings.fail_share * fuel_s and _burn.fell_s[index] == INF:
		_collapse(index)
	if state.used_s >= fuel_s and _burn.spent_s[index] == INF:
		_spend_fuel(index, now_s + _settings.die_s)
	if heat >= _settings.strong:
		_burn_strongly(index, state, heat)
	if not state.alone:
		_try_neighbours(index, state, heat)


func _spend_fuel(index: int, out_s: float) -> void:
	_burn.spent_s[index] = minf(_burn.spent_s[index], _tick.now_s)
	_burn.out_s[index] = out_s
	_burn.note_times_changed(index)


## Queues a seed with an object's own shape, and returns it.
func _new_object_seed(index: int, time_s: float) -> Seeds.Seed:
	var shape := Shape.from_array(_objects.shapes, index)
	shape.bottom = bottom_of(index)
	shape.top = top_of(index)
	var fire_seed := _seeds.add(_active[index].root, shape, time_s)
	fire_seed.floor_m = _objects.ground_m[index]
	return fire_seed


func _explode(index: int) -> void:
	var blast := _new_object_seed(index, _tick.time_after(0.0))
	var shape := blast.shape
	shape.half_x = 0.0
	shape.half_z = 0.0
	_seeds.make_blast(blast, _objects.blast_m[index])
	_burn.add_blast(blast.time_s, Vector3(shape.x, _objects.ground_m[index] + shape.top, shape.z), blast.objects_m)


func _open_rooms(index: int) -> void:
	for listed in range(_objects.shell_starts[index], _objects.shell_starts[index + 1]):
		_opened_s[_objects.shells[listed]] = minf(_opened_s[_objects.shells[listed]], _tick.now_s)


## Brings a part down, with all that this leaves without support.
func _collapse(first: int) -> void:
	var falling: Array[int] = [first]
	_burn.fell_s[first] = _tick.now_s
	while falling:
		falling.sort()
		var index: int = falling.pop_front()
		_burn.note_times_changed(index)
		_walls.note_fall(index)
		_open_rooms(index)
		if _burn.intensity(index, _tick.now_s) > 0.0:
			var debris := _new_object_seed(index, _tick.time_after(_settings.fall_s))
			debris.shape.bottom = -INF
			debris.shape.top = maxf(_objects.shape(index).bottom, 0.0)
			debris.objects_m = 0.0
			debris.highest_m = debris.floor_m + _objects.shape(index).top
		for listed in range(_objects.held_starts[index], _objects.held_starts[index + 1]):
			var held := _objects.held[listed]
			_supports[held] -= 1
			if _supports[held] < _objects.needs[held] and _burn.fell_s[held] == INF:
				_burn.fell_s[held] = _tick.now_s
				falling.append(held)


func _burn_strongly(index: int, state: State, heat: float) -> void:
	if not state.touched and bottom_of(index) <= _settings.touch_m:
		state.touched = true
		var touch := _new_object_seed(index, _tick.now_s)
		touch.kind = Seeds.Kind.TOUCH
		touch.ground_m = Tick.f32(_settings.touch_m)
		touch.lowest_m = touch.floor_m + minf(touch.shape.bottom, 0.0)
		touch.highest_m = touch.floor_m + maxf(touch.shape.top, 0.0)
	var chance := _settings.object_embers_s * _settings.tick_s * _objects.ember_yield[index] * heat
	var key := _objects.keys[index]
	if chance > 0.0 and _tick.rolls.roll(key, Rolls.EMBER, _tick.number) < chance:
		var floor_m := _objects.ground_m[index]
		var top_m := maxf(top_of(index), 0.0)
		_seeds.throw_ember(state.root, key, _objects.shape(index), floor_m, top_m, wind_at(index), _tick.now_s)


func _try_neighbours(index: int, state: State, heat: float) -> void:
	var shape := _objects.shape(index)
	var wind := wind_at(index)
	var bottom := bottom_of(index)
	var top := top_of(index)
	var caught_s := _burn.caught_s
	var neighbours := _objects.neighbours
	var now_s := _tick.now_s
	state.alone = true
	for listed in range(_objects.neighbour_starts[index], _objects.neighbour_starts[index + 1]):
		var other := neighbours[listed]
		if caught_s[other] <= now_s:
			continue
		state.alone = false
		var low := bottom_of(other)
		var high := top_of(other)
		var step_m := _objects.ground_m[other] - _objects.ground_m[index]
		var distance_m := Shape.length(
			_objects.gaps_m[listed], Shape.gap_in_height(bottom, top, low + step_m, high + step_m)
		)
		if distance_m < _settings.catch_range_m and not _is_separated_by_room(index, other):
			var target := _objects.shape(other)
			var up := (low + high - bottom - top) / 2.0 + step_m
			var factor := _tick.wind_factor(wind, target.x - shape.x, up, target.z - shape.z)
			var chance := _tick.catch_chance(distance_m, _objects.flammability[other], heat, factor)
			if _tick.rolls.roll(_objects.keys[index], _objects.keys[other], _tick.number) >= chance:
				continue
			var end := target.nearest_point(shape.x, shape.z)
			var start := shape.nearest_point(end[0], end[1])
			end = target.nearest_point(start[0], start[1])
			if not _walls.is_screened(start, end, _objects.ground_m[index] + maxf(top, high + step_m)):
				ignite_object(other, now_s, state.root, index)
