extends RefCounted
## Scans the arrival map round a viewer, a part in each frame, for a stable sample of the ground that is burning.

const FireSource := preload("fire_source.gd")
const FireSources := preload("fire_sources.gd")
const Region := preload("../data/region.gd")
## A place is found this long before it catches, so that it is not late.
const AHEAD_S := 1.0

var reach_m: float
## About how far apart the places are, out to `full_m`. Beyond that the pitch grows with the distance.
var pitch_m: float
var full_m := INF
## How many times as likely a sample is to be taken if it has a plant.
var plant_weight := 1.0
## A place is kept for this long after it is out.
var behind_s := 0.0
var max_sources := 1 << 30
## A whole scan takes about this long, or `scan_parts` frames if those are longer.
var scan_s := 0.75
## The sources that the last whole scan found, by id.
var found: Dictionary[int, FireSource] = {}

var _sources: FireSources
var _longest_s: float
var _finding: Dictionary[int, FireSource] = {}
## The id and the score of each place that this scan has passed, and how many samples it stands for. Making a source is
## slow, so that waits until it is known which have a score under `_cutoff`.
var _ids := PackedInt64Array()
var _scores := PackedFloat64Array()
var _samples := PackedFloat64Array()
var _cutoff := INF
## How many of those places have been kept or dropped.
var _settled := 0
var _is_scanning := false
var _viewer: Vector3
var _window := Rect2i()
var _row := 0
var _rows_due := 0.0


func _init(sources: FireSources) -> void:
	_sources = sources
	_longest_s = Array(sources.settings.burn_s).max()


## Scans the next part, or less if a deadline passes. Returns whether that has finished the window, and so renewed
## `found`.
func advance(viewer: Vector3, time_s: float, frame_s: float, deadline_us := INF) -> bool:
	if not _is_scanning:
		_begin(viewer)
	_rows_due = fmod(_rows_due, 1.0) + _window.size.y * minf(frame_s / scan_s, 1.0 / _sources.settings.scan_parts)
	for row in range(_row, mini(_row + int(_rows_due), _window.end.y)):
		_scan_row(row, time_s)
		_row += 1
		if Time.get_ticks_usec() >= deadline_us:
			break
	if _row < _window.end.y or not _keep_best(deadline_us):
		return false
	found = _finding
	_is_scanning = false
	return true


## Scans the whole window at once.
func scan_whole(viewer: Vector3, time_s: float) -> void:
	_begin(viewer)
	while not advance(viewer, time_s, scan_s):
		pass


func _begin(viewer: Vector3) -> void:
	var island := _sources.burn.island
	var middle := Vector2i(island.nearest_sample(viewer.x), island.nearest_sample(viewer.z))
	_viewer = viewer
	_window = Rect2i(middle, Vector2i.ONE).grow(island.nearest_sample(reach_m))
	_window = _window.intersection(Rect2i(0, 0, island.columns, island.rows))
	_row = _window.position.y
	_is_scanning = true
	_finding = {}
	_settled = 0
	for values: Variant in [_ids, _scores, _samples]:
		values.clear()


func _scan_row(row: int, time_s: float) -> void:
	var island := _sources.burn.island
	var earliest_s := time_s - behind_s - _longest_s
	var latest_s := time_s + AHEAD_S
	var left := _window.position.x
	while left < _window.end.x:
		var key := island.key_of(row, left)
		var right := mini(_window.end.x, (key.x + 1) * island.side)
		if _sources.burn.maps.has(key):
			var map := _sources.burn.maps[key]
			var region := island.region_at(row, left)
			var materials := region.material
			var burn_s := _sources.settings.burn_s
			var first := region.index(row, 0)
			for at in range(first + left, first + right):
				if map[at] < latest_s and map[at] > earliest_s and map[at] + burn_s[materials[at]] + behind_s > time_s:
					_consider(region, row, at - first, map[at])
		left = right


func _consider(region: Region, row: int, column: int, arrival_s: float) -> void:
	var island := _sources.burn.island
	var spacing_m := island.spacing_m
	var rank := fmod(0.7548776662466927 * column + 0.5698402909980532 * row, 1.0)  # Roberts's R2 sequence
	var samples := pitch_m * pitch_m / (spacing_m * spacing_m)
	if rank * samples >= plant_weight:
		return
	var at := region.index(row, column)
	var id := FireSource.FIRST_SAMPLE + row * island.columns + column
	var is_known := found.has(id) and found[id].arrival_s == arrival_s
	var away := _viewer.distance_squared_to(Vector3(column * spacing_m, region.height[at], row * spacing_m))
	samples *= maxf(away / (full_m * full_m), 1.0)
	var score := found[id].score if is_known else rank * samples
	if not is_known and plant_weight > 1.0 and score < plant_weight and region.plant_on(at) >= 0:
		score /= plant_weight
	if score < 1.0:
		_ids.append(id)
		_scores.append(score)
		_samples.append(samples)


## Makes the sources of the places with the lowest scores, until a deadline. Returns whether it has made them all.
func _keep_best(deadline_us: float) -> bool:
	if _settled == 0:
		var sorted := _scores.duplicate()
		sorted.sort()
		_cutoff = sorted[max_sources] if sorted.size() > max_sources else INF
	for at in range(_settled, _ids.size()):
		if _scores[at] < _cutoff:
			var source := _source_of(_ids[at], _samples[at])
			source.score = _scores[at]
			_finding[source.id] = source
			if Time.get_ticks_usec() >= deadline_us:
				_settled = at + 1
				return _settled == _ids.size()
	return true


func _source_of(id: int, samples: float) -> FireSource:
	var island := _sources.burn.island
	@warning_ignore("integer_division")
	var row := (id - FireSource.FIRST_SAMPLE) / island.columns
	var column := (id - FireSource.FIRST_SAMPLE) % island.columns
	var arrival_s := _sources.burn.arrival(row, column)
	if found.has(id) and found[id].arrival_s == arrival_s:
		return found[id]
	var region := island.region_at(row, column)
	if not found.has(id):
		return _sources.ground_source(region, row, column, pitch_m, samples)
	_sources.set_ground_times(
		found[id], arrival_s, _sources.settings.burn_s[region.material[region.index(row, column)]]
	)
	return found[id]
