extends RefCounted
## One island's smoke. Only fires within `middle_m` of a viewer have any.

## Emitted when a puff is born or changes course.
signal moved(puff: Plume.Puff)
## Emitted when a puff is removed.
signal gone(puff: Plume.Puff)

const AirField := preload("air_field.gd")
const FireSource := preload("fire_source.gd")
const FireSources := preload("fire_sources.gd")
const FrontScan := preload("front_scan.gd")
const Plume := preload("plume.gd")
const RoomSmoke := preload("room_smoke.gd")
const Settings := preload("../data/settings.gd")
## A frame looks at this many sources, or takes this many steps of their volumes.
const WORK_PER_FRAME := 12
## After a longer step of time, or of a viewer, a query does not wait for the frames to catch up.
const JUMP_S := 1.0
const JUMP_M := 8.0
const SCAN_S := 1.5

var air: AirField
var plumes: Dictionary[int, Plume] = {}

var _sources: FireSources
var _settings: Settings
var _rooms: RoomSmoke
var _scans: Array[FrontScan] = []
var _viewers := PackedVector3Array()
var _time_s := -INF
var _jumped := true
var _waiting: Array[FireSource] = []
var _turn := 0


func _init(sources: FireSources, air_field: AirField) -> void:
	air = air_field
	_sources = sources
	_settings = sources.settings
	_rooms = RoomSmoke.new(sources.burn, _settings)


## Does one frame's share of updating the plumes, or less if a deadline passes.
func advance(viewers: PackedVector3Array, time_s: float, frame_s: float, deadline_us := INF) -> void:
	_set_viewers(viewers, time_s)
	if viewers:
		_turn = (_turn + 1) % viewers.size()
		_scans[_turn].advance(viewers[_turn], time_s, frame_s * viewers.size(), deadline_us)
	if not _waiting:
		_queue_sources()
	var work := 0
	while _waiting and work < WORK_PER_FRAME:
		work += 1 + _update_plume(_waiting.pop_back(), deadline_us)
		if Time.get_ticks_usec() >= deadline_us:
			break


## Returns the smoke's density along a line, from 0 to 1.
func density(from: Vector3, to: Vector3, viewers: PackedVector3Array, time_s: float) -> float:
	_set_viewers(viewers, time_s)
	if _jumped:
		_jumped = false
		for index in viewers.size():
			_scans[index].scan_whole(viewers[index], time_s)
		_queue_sources()
		while _waiting:
			_update_plume(_waiting.pop_back())
	var clear := _rooms.transmittance(from, to, viewers, time_s)
	for plume: Plume in plumes.values():
		if plume.valid_until_s <= time_s:
			plume.advance(time_s, moved.emit, gone.emit)
		clear *= plume.transmittance(from, to, time_s)
	return 1.0 - clear


func _set_viewers(viewers: PackedVector3Array, time_s: float) -> void:
	_jumped = _jumped or absf(time_s - _time_s) > JUMP_S or viewers.size() != _viewers.size()
	for index in mini(viewers.size(), _viewers.size()):
		_jumped = _jumped or viewers[index].distance_to(_viewers[index]) > JUMP_M
	_viewers = viewers
	_time_s = time_s
	while _scans.size() < viewers.size():
		var scan := FrontScan.new(_sources)
		scan.reach_m = _settings.middle_m + _settings.smoke_pitch_m
		scan.pitch_m = _settings.smoke_pitch_m
		scan.scan_s = SCAN_S
		scan.behind_s = _settings.smoke_life_s
		_scans.append(scan)
	_scans.resize(viewers.size())


func _queue_sources() -> void:
	var all: Dictionary[int, FireSource] = _sources.objects.duplicate()
	for scan in _scans:
		all.merge(scan.found)
	for id: int in plumes.keys():
		if not all.has(id):
			_remove_plume(id)
	_waiting.assign(all.values())


## Creates, advances or removes a source's plume. Returns how many drift steps that took. A plume that the deadline
## cuts short is queued again.
func _update_plume(source: FireSource, deadline_us := INF) -> int:
	source.update_flame_extent(_time_s)
	var near := false
	for viewer in _viewers:
		near = near or source.distance_to(viewer) < _settings.middle_m
	var spent := source.out_s + _settings.smoke_life_s <= _time_s
	if spent:
		_sources.objects.erase(source.id)
	if spent or not near or source.caught_s >= _time_s:
		_remove_plume(source.id)
		return 0
	if not plumes.has(source.id):
		plumes[source.id] = Plume.new(source, air, _settings, _time_s)
	var plume := plumes[source.id]
	var steps := plume.advance(_time_s, moved.emit, gone.emit, deadline_us) if plume.valid_until_s <= _time_s else 0
	if plume.valid_until_s == -INF:
		_waiting.append(source)
	return steps


func _remove_plume(id: int) -> void:
	if plumes.has(id):
		for puff in plumes[id].puffs:
			gone.emit(puff)
		plumes.erase(id)
