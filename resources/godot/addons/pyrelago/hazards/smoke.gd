extends RefCounted
## One island's smoke. Only fires within `middle_m` of a viewer have any, whoever that viewer is.

signal moved(puff: Plume.Puff)
signal gone(puff: Plume.Puff)

const Air := preload("air.gd")
const Plume := preload("plume.gd")
const Rooms := preload("rooms.gd")
const Scan := preload("scan.gd")
const Settings := preload("../data/settings.gd")
const Source := preload("source.gd")
const Sources := preload("sources.gd")
## A frame looks at this many sources, or takes this many steps of their volumes.
const WORK_A_FRAME := 12
## After a longer step of time, or of a viewer, a query does not wait for the frames to catch up.
const JUMP_S := 1.0
const JUMP_M := 8.0
const SCAN_S := 1.5

var air: Air
var plumes: Dictionary[int, Plume] = {}

var _sources: Sources
var _rules: Settings
var _rooms: Rooms
var _scans: Array[Scan] = []
var _viewers := PackedVector3Array()
var _time_s := -INF
var _jumped := true
var _waiting: Array[Source] = []
var _turn := 0


func _init(sources: Sources, under: Air) -> void:
	air = under
	_sources = sources
	_rules = sources.settings
	_rooms = Rooms.new(sources.burn, _rules)


## Call it once a frame.
func advance(viewers: PackedVector3Array, time_s: float, frame_s: float) -> void:
	_follow(viewers, time_s)
	if viewers:
		_turn = (_turn + 1) % viewers.size()
		_scans[_turn].advance(viewers[_turn], time_s, frame_s * viewers.size())
	if not _waiting:
		_line_up()
	var work := 0
	while _waiting and work < WORK_A_FRAME:
		work += 1 + _tend(_waiting.pop_back())


## From 0 to 1, over a line.
func density(from: Vector3, to: Vector3, viewers: PackedVector3Array, time_s: float) -> float:
	_follow(viewers, time_s)
	if _jumped:
		_jumped = false
		for index in viewers.size():
			_scans[index].scan_whole(viewers[index], time_s)
		_line_up()
		while _waiting:
			_tend(_waiting.pop_back())
	var clear := _rooms.clearness(from, to, viewers, time_s)
	for plume: Plume in plumes.values():
		if plume.good_to_s <= time_s:
			plume.advance(time_s, moved.emit, gone.emit)
		clear *= plume.clearness(from, to, time_s)
	return 1.0 - clear


func _follow(viewers: PackedVector3Array, time_s: float) -> void:
	_jumped = _jumped or absf(time_s - _time_s) > JUMP_S or viewers.size() != _viewers.size()
	for index in mini(viewers.size(), _viewers.size()):
		_jumped = _jumped or viewers[index].distance_to(_viewers[index]) > JUMP_M
	_viewers = viewers
	_time_s = time_s
	while _scans.size() < viewers.size():
		var scan := Scan.new(_sources)
		scan.reach_m = _rules.middle_m + _rules.smoke_pitch_m
		scan.pitch_m = _rules.smoke_pitch_m
		scan.round_s = SCAN_S
		scan.behind_s = _rules.smoke_life_s
		_scans.append(scan)
	_scans.resize(viewers.size())


func _line_up() -> void:
	var all: Dictionary[int, Source] = _sources.objects.duplicate()
	for scan in _scans:
		all.merge(scan.found)
	for id: int in plumes.keys():
		if not all.has(id):
			_drop(id)
	_waiting.assign(all.values())


## Returns how many steps it took.
func _tend(source: Source) -> int:
	source.look_at_time(_time_s)
	var near := false
	for viewer in _viewers:
		near = near or source.gap_to(viewer) < _rules.middle_m
	var spent := source.out_s + _rules.smoke_life_s <= _time_s
	if spent:
		_sources.objects.erase(source.id)
	if spent or not near or source.caught_s >= _time_s:
		_drop(source.id)
		return 0
	if not plumes.has(source.id):
		plumes[source.id] = Plume.new(source, air, _rules, _time_s)
	var plume := plumes[source.id]
	return plume.advance(_time_s, moved.emit, gone.emit) if plume.good_to_s <= _time_s else 0


func _drop(id: int) -> void:
	if plumes.has(id):
		for puff in plumes[id].puffs:
			gone.emit(puff)
		plumes.erase(id)
