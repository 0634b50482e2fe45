extends Node3D
## The trees of every island, as impostors, wherever they have no meshes.

const Assets := preload("../scenery/assets.gd")
const BurnMaps := preload("../scenery/burn_maps.gd")
const Impostors := preload("impostors.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Plants := preload("../scenery/plants.gd")
const Stand := preload("stand.gd")
const Terrain := preload("../scenery/terrain.gd")
## The regions are checked again when the viewer has gone this far.
const STEP_M := 48.0
## More would keep the near scenery waiting for a worker.
const MAX_JOBS := 8

## By the island's id and the region's key.
var stands: Dictionary[Array, Stand] = {}

var _assets: Assets
var _plants: Plants
var _maps: BurnMaps
var _terrains: Array[Terrain]
var _impostors: Impostors
var _jobs := Jobs.new()
var _checked_from: Vector3
var _is_stale := true
## The islands, and the regions of one of them, that this round has still to check. The last is next.
var _islands_left: Array[Terrain] = []
var _regions_left: Array[Array] = []
## How often each region's plants have been edited.
var _versions: Dictionary[Array, int] = {}
## The regions that have no trees.
var _bare: Dictionary[Array, bool] = {}


## The first of the `terrains` is that of the island on show, whose `plants` and burn `maps` these are.
func _init(terrains: Array[Terrain], assets: Assets, plants: Plants, maps: BurnMaps) -> void:
	_terrains = terrains
	_assets = assets
	_plants = plants
	_maps = maps
	_impostors = Impostors.new(assets)
	_impostors.changed.connect(_start_over)
	terrains[0].patches_changed.connect(_on_patches_changed)
	plants.chunks_changed.connect(_on_chunks_changed)


func _exit_tree() -> void:
	_jobs.wait()


## Returns whether every tree that is in reach of the viewer is drawn.
func is_settled() -> bool:
	return _is_round_over() and _impostors.is_current() and not _is_stale


## Reads a region's trees again after an edit. The old ones stand until the new ones are ready.
func refresh(island: Island, key: Vector2i) -> void:
	_versions[[island.id, key]] = _versions.get([island.id, key], 0) + 1
	_bare.erase([island.id, key])
	_is_stale = true


## Loads and thins the trees for a viewer. It takes one step, and more until the deadline.
func advance(viewer: Vector3, deadline_us: float) -> void:
	_is_stale = _is_stale or viewer.distance_to(_checked_from) > STEP_M
	if _is_stale and _is_round_over() and _impostors.is_current():
		_is_stale = false
		_checked_from = viewer
		_islands_left = _terrains.duplicate()
		_islands_left.reverse()
	while _step() and Time.get_ticks_usec() < deadline_us:
		pass


func _start_over() -> void:
	_islands_left.clear()
	_regions_left.clear()
	_is_stale = true


func _is_round_over() -> bool:
	return not _islands_left and not _regions_left and _jobs.is_idle()


## Does one small piece of work. Returns false if none can be done now.
func _step() -> bool:
	if _jobs.poll():
		return true
	if _regions_left:
		if _jobs.count() >= MAX_JOBS:
			return false
		_check.callv(_regions_left.pop_back())
	elif not _impostors.is_current() and not (_islands_left and _impostors.version):  # the first trees do not wait
		if _jobs.is_idle():
			_impostors.update(_jobs)
		return false
	elif _islands_left and (_impostors.version or _jobs.is_idle()):
		var terrain: Terrain = _islands_left.pop_back()
		for key in terrain.island.keys_near(0.0, 0.0, 1e6):
			_regions_left.append([terrain, key])
	else:
		return false
	return true


func _check(terrain: Terrain, key: Vector2i) -> void:
	var id := [terrain.island.id, key]
	if _bare.has(id):
		return
	var stand: Stand = stands.get(id)
	var gap_m := maxf(Stand.gap_m(terrain.island, key, _checked_from) - 2.0 * STEP_M, 0.0)
	var version: int = _versions.get(id, 0)
	if stand:
		stand.thin(gap_m, _impostors)
	if (stand.version != version or not stand.suits(gap_m)) if stand else gap_m < Stand.MAX_REACH_M:
		var work := Stand.read.bind(terrain.island.forest_reader(key), gap_m)
		_jobs.start(id, work, _replace.bind(terrain, key, version, gap_m))


func _replace(trees: Dictionary, terrain: Terrain, key: Vector2i, version: int, gap_m: float) -> void:
	var id := [terrain.island.id, key]
	var is_on_show := terrain == _terrains[0]
	if version != _versions.get(id, 0):
		return
	if stands.has(id):
		if is_on_show:
			_maps.remove(stands[id].material_override, key)
		stands[id].free()
		stands.erase(id)
	if not trees:
		_bare[id] = true
		return
	var stand := Stand.new(terrain.island, key, trees, _assets, _impostors.row_mesh)
	stands[id] = stand
	stand.version = version
	stand.stand_on(terrain.drawn_ground(key))
	_impostors.want(trees.prototypes)
	stand.thin(gap_m, _impostors)
	if is_on_show:
		_maps.add(stand.material_override, key)
		stand.leave_out(_plants.chunks.keys())
	add_child(stand)


func _on_patches_changed(key: Vector2i) -> void:
	var stand: Stand = stands.get([_terrains[0].island.id, key])
	if stand:
		stand.stand_on(_terrains[0].drawn_ground(key))


func _on_chunks_changed(key: Vector2i) -> void:
	var stand: Stand = stands.get([_terrains[0].island.id, key])
	if stand:
		stand.leave_out(_plants.chunks.keys())
