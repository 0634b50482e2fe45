extends Node3D
## The level's navigation meshes, and ways over them that keep clear of fire. It does nothing until it has settings.

const Chunks := preload("chunks.gd")
const ChunkSource := preload("chunk_source.gd")
const FireForecast := preload("fire_forecast.gd")
const GameColliders := preload("game_colliders.gd")
const Island := preload("../data/island.gd")
const PathSearch := preload("path_search.gd")
const SafePath := preload("safe_path.gd")
const Shape := preload("../data/shape.gd")
const Trunks := preload("../data/trunks.gd")
const Worker := preload("../data/worker.gd")
const WorldFires := preload("../world_fires.gd")
const MAX_DISTANCE_M := 200.0
## A way may leave the box round its ends by this much, and fire is looked for as far again.
const DETOUR_M := 64.0
const MAX_WAITING := 64
const MIN_SPEED_M_S := 0.1

## The deepest water of a river or a lake that agents walk through.
var wading_depth_m := 0.7
## The nodes under which the level keeps colliders of its own, and the scenes that stand for its things.
var own_colliders: Array[Node] = []

var _fires: WorldFires
var _trunks: Trunks
## Returns where the viewers are.
var _viewer_places: Callable
var _settings: NavigationMesh
## Null while navigation is off.
var _chunks: Chunks
var _colliders: GameColliders
var _agents: Dictionary[Node3D, bool] = {}
## The first is being served.
var _requests: Array[SafePath] = []
var _refused: Dictionary[SafePath, String] = {}
## The first request's chunks, and those of them that it waits for.
var _keys: Array[Vector3i] = []
var _awaited: Dictionary[Vector3i, bool] = {}
var _search: PathSearch
var _worker := Worker.new()


func _init(fires: WorldFires, trunks: Trunks, viewer_places: Callable) -> void:
	_fires = fires
	_trunks = trunks
	_viewer_places = viewer_places
	fires.island_fire_added.connect(_on_island_fire_added)
	fires.cleared.connect(_on_cleared)


func _exit_tree() -> void:
	_stop_search()
	_worker.stop()


## Keeps navigation meshes and collision round a node, until it leaves the tree.
func add_agent(agent: Node3D) -> void:
	if agent and not _agents.has(agent):
		_agents[agent] = true
		agent.tree_exiting.connect(func() -> void: _agents.erase(agent), CONNECT_ONE_SHOT)


## Returns whether the meshes round every viewer and agent are baked and up to date. It is true while navigation is off.
func is_baked() -> bool:
	return not _chunks or _colliders.is_settled() and _chunks.is_settled(walker_places())


## Asks for a way that keeps clear of what burns now, and of what will before one who sets out now at this speed has
## passed. It returns at once: await the answer's `finished`, or look at its `status` later.
func safe_path(from: Vector3, to: Vector3, speed_m_s: float) -> SafePath:
	var path := SafePath.new()
	path.from = from
	path.to = to
	path.speed_m_s = speed_m_s
	var refusal := _refusal(path)
	if refusal:
		_refused[path] = refusal
	else:
		_requests.append(path)
	return path


## Returns where the viewers and the agents are.
func walker_places() -> PackedVector3Array:
	var places: PackedVector3Array = _viewer_places.call()
	for agent in _agents:
		if agent.is_inside_tree():
			places.append(agent.global_position)
	return places


## Streams the meshes round some places, and serves the requests. Call it once a frame; null settings turn it off.
func advance(places: PackedVector3Array, settings: NavigationMesh, deadline_us := INF) -> void:
	if settings != _settings or _chunks and _chunks.wading_depth_m != wading_depth_m:
		_restart(settings)
	if _chunks:
		_colliders.advance(deadline_us)
		_chunks.advance(places, _keys)
		_serve()
	while _requests and not _chunks:
		_refused[_requests.pop_front()] = "off"
	for path: SafePath in _refused.keys():
		path.status = _refused[path]
		_refused.erase(path)
		path.finished.emit(path)


## Bakes again what an edit has changed. It takes the arguments of the live link's `land_changed`, or "models".
func refresh(island: Island, what: String, key: Vector2i) -> void:
	var is_whole := what in ["objects", "models"]
	if _chunks and (is_whole or what in ["height", "holes", "water", "plants"]):
		var samples := Rect2i(0, 0, island.columns, island.rows) if is_whole else island.rect_of(key).grow(1)
		var rect := Rect2(samples.position * island.spacing_m, samples.size * island.spacing_m)
		_chunks.refresh(_fires.islands.find(island), rect.grow(ChunkSource.TRUNK_REACH_M))


func _restart(settings: NavigationMesh) -> void:
	_stop_search()
	_settings = settings
	if _chunks:
		_colliders.free()
		_chunks.free()
	_chunks = Chunks.new(_fires.islands, _trunks, _fires.has_fallen, settings, wading_depth_m) if settings else null
	if _chunks:
		_chunks.baked.connect(func(key: Vector3i) -> void: _awaited.erase(key))
		_colliders = GameColliders.new(settings, own_colliders)
		_colliders.changed.connect(_on_collider_changed)
		_chunks.game_faces_in = _colliders.faces_in
		add_child(_chunks)
		add_child(_colliders)


## Returns the status with which a request is refused, or "".
func _refusal(path: SafePath) -> String:
	if not (path.from.is_finite() and path.to.is_finite() and path.speed_m_s >= MIN_SPEED_M_S):
		return "invalid"
	if Vector2(path.to.x - path.from.x, path.to.z - path.from.z).length() > MAX_DISTANCE_M:
		return "too_far"
	var number := _fires.island_at(path.from.x, path.from.z)
	if number == WorldFires.NONE or not _fires.islands[number].covers(path.to.x, path.to.z):
		return "no_way"
	return "busy" if _requests.size() >= MAX_WAITING else ""


## Takes the first request a step on: it waits for its chunks, is searched for, and is answered.
func _serve() -> void:
	if not _requests:
		return
	var path := _requests[0]
	var number := _fires.island_at(path.from.x, path.from.z)
	var origin := _fires.islands[number].origin()
	var from := path.from - origin
	var to := path.to - origin
	var rect := Rect2(from.x, from.z, 0.0, 0.0).expand(Vector2(to.x, to.z)).grow(DETOUR_M)
	if not _keys:
		_keys = _chunks.keys_in(number, rect)
		for key in _keys:
			if not _chunks.is_fresh(key):
				_awaited[key] = true
	if not _search and not _awaited:
		_search = PathSearch.new(_chunks, _keys, _forecast(number, path), path.speed_m_s)
		_worker.start(_search.run.bind(from, to))
	elif _search and not _worker.is_busy():
		path.status = _search.status
		path.points = Transform3D(Basis(), origin) * _search.points
		_stop_search()
		_requests.pop_front()
		path.finished.emit(path)


## Returns the forecast round the first request's chunks, or null if the island has no fire.
func _forecast(number: int, path: SafePath) -> FireForecast:
	if not _fires.island_fires.has(number):
		return null
	var first := Vector2(_keys[0].x, _keys[0].y) * _chunks.side_m
	var end := Vector2(_keys[-1].x + 1, _keys[-1].y + 1) * _chunks.side_m
	var horizon_s := (path.from.distance_to(path.to) + 2.0 * DETOUR_M) / path.speed_m_s
	var weather := _fires.weather if _fires.baked == WorldFires.NONE else null
	var rect := Rect2(first, end - first).grow(DETOUR_M)
	return FireForecast.new(_fires.island_fires[number].burn, _fires.settings, weather, rect, _fires.time_s, horizon_s)


## Ends the search, if there is one. A request that is still first in line starts afresh.
func _stop_search() -> void:
	if _search:
		_search.is_cancelled = true
		_worker.wait()
	_search = null
	_keys = []
	_awaited.clear()


func _on_island_fire_added(island_fire: WorldFires.IslandFire, number: int) -> void:
	island_fire.burn.fell.connect(_on_object_fell.bind(number))


func _on_object_fell(index: int, number: int) -> void:
	if _chunks:
		var shape := _fires.islands[number].objects.shape(index)
		var reach_m := Shape.length(shape.half_x, shape.half_z) + shape.radius
		_chunks.refresh(number, Rect2(shape.x, shape.z, 0.0, 0.0).grow(reach_m))


func _on_collider_changed(box: AABB) -> void:
	for number in _fires.islands.size():
		var corner := box.position - _fires.islands[number].origin()
		_chunks.refresh(number, Rect2(corner.x, corner.z, box.size.x, box.size.z))


func _on_cleared() -> void:
	_stop_search()
	if _chunks:
		_chunks.restore_objects()
