extends Node3D
## Streams a NavigationRegion3D for each chunk of about 32 m that is wanted. One chunk is baked at a time, on a worker.
## A chunk's key is its column, its row and its island's number.

## Emitted when a chunk has been baked from the level as it was when the bake began.
signal baked(key: Vector3i)

const BakedChunk := preload("baked_chunk.gd")
const ChunkSource := preload("chunk_source.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Trunks := preload("../data/trunks.gd")
const ABOUT_M := 32.0
## Chunks are wanted up to this many from a viewer's.
const REACH := 3
## This many chunks are kept after they were last wanted.
const SPARE := 64

var settings: NavigationMesh
var wading_depth_m: float
## A whole number of the mesh's cells.
var side_m: float
## With the one that was last wanted at the end.
var chunks: Dictionary[Vector3i, BakedChunk] = {}
## Returns the triangles of each of the game's colliders in a rectangle of the world.
var game_faces_in: Callable

var _islands: Array[Island]
var _trunks: Trunks
var _has_fallen: Callable
var _regions: Dictionary[Vector3i, NavigationRegion3D] = {}
## The chunks that are out of date. Each stands until its replacement is ready.
var _stale: Dictionary[Vector3i, bool] = {}
## The chunk that is being baked, if any.
var _baking: Array[Vector3i] = []
var _missing: Array[Vector3i] = []
var _wanted_for := []
var _jobs := Jobs.new()


## `has_fallen` tells whether an object has come down, from its island's number and its index.
func _init(islands: Array[Island], trunks: Trunks, has_fallen: Callable, agent: NavigationMesh, depth_m: float) -> void:
	_islands = islands
	_trunks = trunks
	_has_fallen = has_fallen
	settings = agent.duplicate()
	wading_depth_m = depth_m
	side_m = maxf(roundf(ABOUT_M / settings.cell_size), 1.0) * settings.cell_size


func _exit_tree() -> void:
	_jobs.wait()


## Returns whether every chunk that is wanted, with the viewers where they are now, is baked and up to date.
func is_settled(viewers: PackedVector3Array) -> bool:
	return _wanted_for and _wanted_for[0] == _keys_under(viewers) and _missing.is_empty() and _jobs.is_idle()


## Returns whether a chunk is baked and up to date.
func is_fresh(key: Vector3i) -> bool:
	return chunks.has(key) and not _stale.has(key) and key not in _baking


## Streams the chunks round the viewers, and some others. Call it once a frame.
func advance(viewers: PackedVector3Array, others: Array[Vector3i]) -> void:
	var around := _keys_under(viewers)
	_jobs.poll()
	if _jobs.is_idle() and [around, others] != _wanted_for:
		_wanted_for = [around, others]
		_find_missing(around, others)
	if _jobs.is_idle() and _missing:
		_start(_missing.pop_back())


## Returns the chunks that a rectangle of an island touches.
func keys_in(number: int, rect: Rect2) -> Array[Vector3i]:
	var island := _islands[number]
	var extent := Vector2(island.columns - 1, island.rows - 1) * island.spacing_m
	var first := Vector2i((rect.position / side_m).floor()).maxi(0)
	var end := Vector2i((rect.end.min(extent) / side_m).ceil())
	var keys: Array[Vector3i] = []
	for row in range(first.y, end.y):
		for column in range(first.x, end.x):
			keys.append(Vector3i(column, row, number))
	return keys


## Bakes again the chunks that a change within a rectangle of an island may alter.
func refresh(number: int, rect: Rect2) -> void:
	var reached := rect.grow(ChunkSource.border_m(settings))
	var is_reached := func(key: Vector3i) -> bool: return key.z == number and reached.intersects(_rect_of(key))
	_outdate((chunks.keys() + _baking).filter(is_reached))


## Bakes again the chunks in which an object had fallen.
func restore_objects() -> void:
	_outdate(chunks.keys().filter(func(key: Vector3i) -> bool: return chunks[key].has_fallen_objects) + _baking)


func _keys_under(viewers: PackedVector3Array) -> Array[Vector3i]:
	var keys: Array[Vector3i] = []
	for viewer in viewers:
		for number in _islands.size():
			if _islands[number].covers(viewer.x, viewer.z):
				var place := (viewer - _islands[number].origin()) / side_m
				keys.append(Vector3i(floori(place.x), floori(place.z), number))
	return keys


func _outdate(keys: Array) -> void:
	for key: Vector3i in keys:
		_stale[key] = true
		_wanted_for = []


func _rect_of(key: Vector3i) -> Rect2:
	return Rect2(Vector2(key.x, key.y) * side_m, Vector2.ONE * side_m)


## Lists the chunks to bake, with the nearest to a viewer last, and drops those that have long been unwanted.
func _find_missing(around: Array[Vector3i], others: Array[Vector3i]) -> void:
	var wanted: Dictionary[Vector3i, int] = {}
	var middles: Dictionary[Vector3i, bool] = {}
	for key in others:
		wanted[key] = REACH
	for middle in around:
		middles[middle] = true
	for middle in middles:
		for key in keys_in(middle.z, _rect_of(middle).grow((REACH - 0.5) * side_m)):
			wanted[key] = mini(wanted.get(key, 1 << 30), key.distance_squared_to(middle))
	_missing.clear()
	for key in wanted:
		var chunk: BakedChunk = chunks.get(key)
		if chunks.erase(key):
			chunks[key] = chunk
		if not is_fresh(key):
			_missing.append(key)
	_missing.sort_custom(func(one: Vector3i, other: Vector3i) -> bool: return wanted[one] > wanted[other])
	var unwanted := chunks.keys().filter(func(key: Vector3i) -> bool: return not wanted.has(key))
	for at in unwanted.size():
		var key: Vector3i = unwanted[at]
		if at < unwanted.size() - SPARE or _stale.has(key):
			_regions[key].queue_free()
			_regions.erase(key)
			chunks.erase(key)
			_stale.erase(key)


func _start(key: Vector3i) -> void:
	var has_fallen := func(index: int) -> bool: return _has_fallen.call(key.z, index)
	var source := ChunkSource.new(_islands[key.z], _rect_of(key), settings, wading_depth_m, _trunks, has_fallen)
	var reached := _rect_of(key).grow(ChunkSource.border_m(settings))
	reached.position += Vector2(_islands[key.z].west, _islands[key.z].north)
	source.game_faces = game_faces_in.call(reached)
	_stale.erase(key)
	_baking = [key]
	_jobs.start(key, _bake.bind(source, key, chunks.duplicate(), settings), _add.bind(key))


## Returns the baked `chunk`, and the `meshes` of it and of its neighbours, whose seams with it are new.
static func _bake(source: ChunkSource, key: Vector3i, known: Dictionary, agent: NavigationMesh) -> Dictionary:
	known[key] = BakedChunk.new(source, Vector2i(key.x, key.y))
	var meshes := {}
	for one: Vector3i in [key] + _neighbours(key):
		if known.has(one):
			var beside := _neighbours(one).map(func(other: Vector3i) -> BakedChunk: return known.get(other))
			meshes[one] = known[one].stitched(beside, agent)
	return {"chunk": known[key], "meshes": meshes}


static func _neighbours(key: Vector3i) -> Array:
	return BakedChunk.SIDES.map(func(side: Vector2i) -> Vector3i: return key + Vector3i(side.x, side.y, 0))


func _add(result: Dictionary, key: Vector3i) -> void:
	_baking = []
	chunks[key] = result.chunk
	if not _regions.has(key):
		_regions[key] = NavigationRegion3D.new()
		_regions[key].use_edge_connections = false
		add_child(_regions[key])
	for one: Vector3i in result.meshes:
		_regions[one].navigation_mesh = result.meshes[one]
	baked.emit(key)
