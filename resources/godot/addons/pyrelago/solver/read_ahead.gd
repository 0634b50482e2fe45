extends RefCounted
## Loads the regions round a fire on other threads before the solver needs them, and holds them until it is out.

const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
## Places are noted in squares of this many samples, and regions are read this many samples ahead of their middles.
const SQUARE := 32
const AHEAD := 80

var _island: Island
var _jobs: Jobs
var _squares: Dictionary[Vector2i, bool] = {}
var _missing: Array[Vector2i] = []


func _init(island: Island, jobs: Jobs) -> void:
	_island = island
	_jobs = jobs


## Starts to load the regions round a position.
func add(x: float, z: float) -> void:
	var square_m := SQUARE * _island.spacing_m
	var square := Vector2i(floori(x / square_m), floori(z / square_m))
	if not _squares.has(square):
		_squares[square] = true
		hold(_island.keys_near((square.x + 0.5) * square_m, (square.y + 0.5) * square_m, AHEAD * _island.spacing_m))


## Starts to load some regions, and keeps them from being unloaded.
func hold(keys: Array[Vector2i]) -> void:
	for key in keys:
		if not _island.held.has(key):
			_island.held[key] = true
			if not _island.request(key, _jobs):
				_missing.append(key)


## Returns the keys of the regions that are held.
func held() -> Array[Vector2i]:
	return _island.held.keys()


## Returns whether all that has been asked for is loaded.
func is_loaded() -> bool:
	while _missing and _island.request(_missing[-1], _jobs):
		_missing.pop_back()
	return _missing.is_empty()


## Lets all the regions be unloaded.
func release() -> void:
	_island.held.clear()
	_squares.clear()
	_missing.clear()
