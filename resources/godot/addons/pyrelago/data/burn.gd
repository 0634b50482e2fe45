extends RefCounted
## The record of one island's fire: when it reaches each sample, and when each object catches, falls and goes out. The
## solver, a baked fire or the host writes it, and all that shows the fire reads it. Times may lie in the future.

## Emitted when any of an object's times changes.
signal times_changed(index: int)
## Emitted when an object's time to catch fire comes.
signal caught(index: int)
## Emitted when an object's time to fall comes.
signal fell(index: int)
## Emitted when an object's time to go out comes.
signal went_out(index: int)
## Emitted when a blast's time comes.
signal exploded(place: Vector3, radius_m: float, time_s: float)

enum Event { CAUGHT, FELL, OUT, BLAST }

const Island := preload("island.gd")
const Objects := preload("objects.gd")
const Region := preload("region.gd")
const Settings := preload("settings.gd")
## Stands for infinity in the maps, since a shader cannot do sums with that.
const NEVER_S := 1e9
const OBJECT_FIELDS: Array[StringName] = [&"caught_s", &"vented_s", &"spent_s", &"out_s", &"fell_s", &"room"]

var island: Island
var objects: Objects
## Arrival times, laid out as each region's own maps are.
var maps: Dictionary[Vector2i, PackedFloat32Array] = {}
## A count for each region that goes up whenever its arrival map changes.
var versions: Dictionary[Vector2i, int] = {}
var caught_s := PackedFloat64Array()
## When each object got air; minus infinity if it never lacked it.
var vented_s := PackedFloat64Array()
var spent_s := PackedFloat64Array()
var out_s := PackedFloat64Array()
var fell_s := PackedFloat64Array()
## The room that starves each object of air, or -1.
var room := PackedFloat64Array()
## The time, x, y, z and radius of each blast.
var blasts := PackedFloat64Array()
## For each object that has any times, a bit for each event whose signal has been emitted.
var emitted_events: Dictionary[int, int] = {}

var _settings: Settings
## Minus the time, minus the event, and the index of each pending event, so that the next one sorts last.
var _event_queue := PackedVector3Array()
var _is_sorted := true
var _journals: Dictionary[StringName, Journal] = {}


## The changes that one reader has not taken yet.
class Journal:
	var cells: Dictionary[int, float] = {}
	var changed_objects: Dictionary[int, bool] = {}
	var old_blasts := 0


func _init(its_island: Island, settings: Settings) -> void:
	island = its_island
	_settings = settings
	_clear_object_times()


## Switches to the island's edited objects, and keeps each one's times by its id. Returns each old index's new one.
func renumber() -> Dictionary[int, int]:
	var old := snapshot()
	var old_ids := objects.ids
	var old_events := emitted_events.duplicate()
	var indices := {}
	var moved: Dictionary[int, int] = {}
	_clear_object_times()
	for index in objects.ids.size():
		indices[objects.ids[index]] = index
	for at: int in old_events.size():
		var index: int = indices.get(old_ids[old.objects[at]], -1)
		if index >= 0:
			moved[old.objects[at]] = index
			emitted_events[index] = old_events[old.objects[at]]
			for name in OBJECT_FIELDS:
				get(name)[index] = old[name][at]
			room[index] = objects.room[index] if room[index] >= 0 else -1
			vented_s[index] = -INF if room[index] < 0 and vented_s[index] == INF else vented_s[index]
	_event_queue = PackedVector3Array(
		Array(_event_queue).filter(func(one: Vector3) -> bool: return -one.y == Event.BLAST)
	)
	for journal: Journal in _journals.values():
		journal.changed_objects.clear()
	return moved


## Turns a reader on or off. While it is on, changes are kept for its `take_changes`.
func set_reader(reader: StringName, on: bool) -> void:
	if not on:
		_journals.erase(reader)
	elif not _journals.has(reader):
		_journals[reader] = Journal.new()
		_journals[reader].old_blasts = blasts.size()


## Returns a sample's arrival time as far as it is known, or NEVER_S.
func arrival(row: int, column: int) -> float:
	var key := Vector2i(column, row) / island.side
	return maps[key][_index(key, row, column)] if maps.has(key) else NEVER_S


## Sets a sample's arrival time, in its region's map and in the margins of the neighbouring ones.
func set_arrival(row: int, column: int, time_s: float) -> void:
	for reader in _journals:
		_journals[reader].cells[row * island.columns + column] = time_s
	var side := island.side
	var sample := Vector2i(column, row)
	var own := sample / side
	var inner := sample - own * side
	if mini(inner.x, inner.y) >= Region.MARGIN and maxi(inner.x, inner.y) < side - Region.MARGIN and maps.has(own):
		var width := mini(side, island.columns - own.x * side) + 2 * Region.MARGIN
		var map := maps[own]
		map[(inner.y + Region.MARGIN) * width + inner.x + Region.MARGIN] = time_s
		versions[own] += 1
		return
	var first := (sample - Vector2i.ONE * Region.MARGIN).maxi(0) / island.side
	var last := (sample + Vector2i.ONE * Region.MARGIN).min(Vector2i(island.columns - 1, island.rows - 1)) / island.side
	for down in range(first.y, last.y + 1):
		for across in range(first.x, last.x + 1):
			var key := Vector2i(across, down)
			if not maps.has(key):
				_add_map(key)
			maps[key][_index(key, row, column)] = time_s
			versions[key] += 1


## Queues an object's events, and tells the readers. Call it after changing any of its times.
func note_times_changed(index: int) -> void:
	var known: int = emitted_events.get_or_add(index, 0)
	for event: Event in [Event.CAUGHT, Event.FELL, Event.OUT]:
		if not known & 1 << event:
			_queue_event(event, index)
	for reader in _journals:
		_journals[reader].changed_objects[index] = true
	times_changed.emit(index)


## Records an explosion.
func add_blast(time_s: float, place: Vector3, radius_m: float) -> void:
	blasts.append_array([time_s, place.x, place.y, place.z, radius_m])
	_queue_event(Event.BLAST, blasts.size() - 5)


## Returns an object's intensity. It grows linearly to 1, or to `starved` until it gets air, and dies linearly once its
## fuel is spent.
func intensity(index: int, time_s: float) -> float:
	if time_s <= caught_s[index] or time_s >= out_s[index]:
		return 0.0
	var grown_s := minf(time_s, spent_s[index])
	var air := _settings.starved + maxf(grown_s - vented_s[index], 0.0) / _settings.grow_s
	var peak := minf(minf((grown_s - caught_s[index]) / _settings.grow_s, air), 1.0)
	return peak * (1.0 - (time_s - grown_s) / _settings.die_s)


## Emits the signals that are due by a time, in order, and each once. A handler may cause more.
func emit_events_until(time_s: float) -> void:
	while _has_event_by(time_s):
		var event := -int(_event_queue[-1].y) as Event
		var index := int(_event_queue[-1].z)
		_event_queue.remove_at(_event_queue.size() - 1)
		if event == Event.BLAST:
			var place := Vector3(blasts[index + 1], blasts[index + 2], blasts[index + 3])
			exploded.emit(place, blasts[index + 4], blasts[index])
		elif not emitted_events[index] & 1 << event:
			emitted_events[index] |= 1 << event
			[caught, fell, went_out][event].emit(index)


## Returns the whole record, for `apply_changes`.
func snapshot() -> Dictionary:
	return _with_object_times({"maps": maps, "blasts": blasts}, emitted_events.keys())


## Returns what has changed since a reader's last call, for `apply_changes`. It is empty if nothing has.
func take_changes(reader: StringName) -> Dictionary:
	var journal: Journal = _journals.get(reader)
	var changes := {}
	if not journal:
		return changes
	if journal.cells:
		journal.cells.sort()
		changes.cells = PackedInt32Array(journal.cells.keys())
		changes.times_s = PackedFloat32Array(journal.cells.values())
	if journal.old_blasts < blasts.size():
		changes.blasts = blasts.slice(journal.old_blasts)
	set_reader(reader, false)
	set_reader(reader, true)
	return _with_object_times(changes, journal.changed_objects.keys())


## Applies what `snapshot` or `take_changes` returned, or a baked fire.
func apply_changes(changes: Dictionary) -> void:
	for key: Vector2i in changes.get("maps", {}):
		maps[key] = changes.maps[key]
		versions[key] = versions.get(key, 0) + 1
	var cells: PackedInt32Array = changes.get("cells", [])
	for at in cells.size():
		@warning_ignore("integer_division")
		set_arrival(cells[at] / island.columns, cells[at] % island.columns, changes.times_s[at])
	var indices: PackedInt32Array = changes.get("objects", [])
	for at in indices.size():
		for name in OBJECT_FIELDS:
			get(name)[indices[at]] = changes[name][at]
		note_times_changed(indices[at])
	var more: PackedFloat64Array = changes.get("blasts", [])
	for at in range(0, more.size(), 5):
		add_blast(more[at], Vector3(more[at + 1], more[at + 2], more[at + 3]), more[at + 4])


## Copies what has changed in a solver's own record since a reader's last call. It takes whole maps, which cost nothing
## until the solver next writes to them. The other record's events are dropped, since this one emits them.
func copy_changes_from(other: RefCounted, reader: StringName) -> void:
	var cells: Dictionary[int, float] = other._journals[reader].cells
	if cells:
		for key: Vector2i in other.versions:
			if other.versions[key] != versions.get(key):
				maps[key] = other.maps[key].duplicate()
				versions[key] = other.versions[key]
		for journal: Journal in _journals.values():
			journal.cells.merge(cells, true)
		cells.clear()
	other._event_queue.clear()
	apply_changes(other.take_changes(reader))


## Returns the whole record and which of its signals have been emitted, for `load_state`.
func save_state() -> Dictionary:
	return snapshot().merged({"emitted": PackedByteArray(emitted_events.values()), "event_queue": _event_queue})


## Fills an empty record from `save_state`. Objects' signals that had been emitted are emitted again, in order.
func load_state(state: Dictionary) -> void:
	apply_changes(state)
	var emitted: Dictionary[int, int] = {}
	for at: int in state.emitted.size():
		emitted[state.objects[at]] = state.emitted[at]
	var past := PackedVector3Array()
	for one in _event_queue:
		if -one.y != Event.BLAST and emitted[int(one.z)] & 1 << -int(one.y):
			past.append(one)
	_event_queue = past
	emit_events_until(INF)
	_event_queue = state.event_queue
	_is_sorted = false


func _clear_object_times() -> void:
	objects = island.objects
	emitted_events.clear()
	for name in OBJECT_FIELDS:
		var values: PackedFloat64Array = get(name)
		values.resize(objects.ids.size())
		values.fill(-1.0 if name == &"room" else INF)
	var index := objects.unsupported.find(1)
	while index >= 0:
		fell_s[index] = -INF
		index = objects.unsupported.find(1, index + 1)


func _with_object_times(changes: Dictionary, indices: Array) -> Dictionary:
	if indices:
		changes.objects = PackedInt32Array(indices)
		for name in OBJECT_FIELDS:
			var values: PackedFloat64Array = get(name)
			changes[name] = PackedFloat64Array(indices.map(func(index: int) -> float: return values[index]))
	return changes


func _has_event_by(time_s: float) -> bool:
	if not _is_sorted:
		_event_queue.sort()
		_is_sorted = true
	return not _event_queue.is_empty() and -_event_queue[-1].x <= time_s


func _queue_event(event: Event, index: int) -> void:
	var time_s: float = [caught_s, fell_s, out_s, blasts][event][index]
	if is_finite(time_s):
		_event_queue.append(Vector3(-time_s, -event, index))
		_is_sorted = false


func _index(key: Vector2i, row: int, column: int) -> int:
	var side := island.side
	var width := mini(side, island.columns - key.x * side) + 2 * Region.MARGIN
	return (row - key.y * side + Region.MARGIN) * width + column - key.x * side + Region.MARGIN


func _add_map(key: Vector2i) -> void:
	var map := PackedFloat32Array()
	map.resize(island.rect_of(key).grow(Region.MARGIN).get_area())
	map.fill(NEVER_S)
	maps[key] = map
	versions[key] = 0
