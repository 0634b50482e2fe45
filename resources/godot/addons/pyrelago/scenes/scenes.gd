extends Node3D
## Instances the game's own scenes near the viewers, for the objects, plants and markers that stand for them.

## Emitted when the objects that need the add-on's own colliders are no longer the same.
signal colliders_changed
## Emitted for each material of a new instance that reads the burn state.
signal burn_material_found(material: ShaderMaterial)

const Instance := preload("instance.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Library := preload("library.gd")
const Objects := preload("../data/objects.gd")
const Search := preload("search.gd")
const Site := preload("site.gd")
const SiteFinder := preload("site_finder.gd")
const WorldFires := preload("../world_fires.gd")
## The sites are found again when a viewer has gone this far.
const STEP_M := 8.0
## The add-on's own collision reaches about this far.
const MIN_REACH_M := 128.0
## Telling the instances of their fire may take this share of a frame's time.
const TELLING_SHARE := 0.3

## How near to a viewer an object or a marker has its scene.
var reach_m := 200.0:
	set(value):
		reach_m = maxf(value, MIN_REACH_M)
		_is_stale = true
## How near to a viewer a plant has its scene.
var plant_reach_m := 48.0:
	set(value):
		plant_reach_m = value
		_is_stale = true
## For each function that is to be called when some sites get their instances or lose them, a dictionary that has their
## keys. It is called with an array of the keys that have changed.
var watchers: Dictionary[Callable, Dictionary] = {}

var _fires: WorldFires
var _library := Library.new()
var _jobs := Jobs.new()
var _finders: Dictionary[Island, SiteFinder] = {}
## The sites within reach and slack of a viewer, and the instances, by their keys.
var _sites: Dictionary[Variant, Site] = {}
var _instances: Dictionary[Variant, Instance] = {}
## The keys of the sites that are to get an instance, with the nearest last.
var _waiting := []
## The keys of the instances that are to be freed.
var _leaving := []
## The keys of the instances that have yet to be told of their fire in this round.
var _untold := []
var _listening: Dictionary[Variant, bool] = {}
var _searched_from := PackedVector3Array()
var _is_stale := true
var _prefab_scenes: Dictionary
var _reads_burn: Dictionary[Shader, bool] = {}


func _init(fires: WorldFires) -> void:
	name = &"Scenes"
	_fires = fires
	_prefab_scenes = fires.settings.prefab_scenes
	_library.failed.connect(colliders_changed.emit)


func _exit_tree() -> void:
	_jobs.wait()
	_library.finish_loading()


## Returns the instance for the object or the marker with a name, or null if it has none now.
func find(item_name: String, island := "") -> Node3D:
	for instance: Instance in _instances.values():
		var site := instance.site
		if site.info.get("name") == item_name and island in ["", site.island.name] and is_instance_valid(instance.node):
			return instance.node
	return null


## Returns whether a site has an instance, so that the add-on's own mesh is not wanted.
func is_instanced(key: Variant) -> bool:
	return _instances.has(key)


## Returns the keys of the sites that have an instance.
func instanced_keys() -> Array:
	return _instances.keys()


## Returns whether one of an island's objects is a part of a prefab whose scene brings its own collision.
func replaces(objects: Objects, index: int) -> bool:
	var scene: Dictionary = _fires.settings.prefab_scenes.get(objects.placement_prefabs[objects.placement[index]], {})
	return not scene.is_empty() and _library.is_usable(scene.path)


## Returns whether a prototype's plants stand for a scene, which brings its own collision.
func replaces_plant(prototype: int) -> bool:
	var scenes := _fires.settings.plant_scenes
	return scenes.has(prototype) and _library.is_usable(scenes[prototype].path)


## Returns whether every site near a viewer has its instance.
func is_settled() -> bool:
	return not _has_work() or not (_is_stale or _waiting or _leaving) and _jobs.is_idle()


## Returns whether `advance` has taken note of where some viewers are now.
func is_following(viewers: PackedVector3Array) -> bool:
	return not (_has_work() and _have_moved(viewers))


## Finds the sites afresh, after the live link has changed the level. What is as it was keeps its instance.
func refresh() -> void:
	_jobs.discard_all()
	_finders.clear()
	_sites = {}
	_waiting.clear()
	_is_stale = true
	if _prefab_scenes != _fires.settings.prefab_scenes:
		_prefab_scenes = _fires.settings.prefab_scenes
		colliders_changed.emit()


## Streams the instances round the viewers, and tells them of their fire. Call it once a frame. Past the deadline, it
## frees, makes and tells only one each.
func advance(viewers: PackedVector3Array, deadline_us := INF) -> void:
	if not _has_work():
		return
	_jobs.poll()
	if _jobs.is_idle() and (_is_stale or _have_moved(viewers)):
		_start_search(viewers)
	_tell_some(lerpf(Time.get_ticks_usec(), deadline_us, TELLING_SHARE))
	_remove_leaving(deadline_us)
	_add_waiting(deadline_us)


func _has_work() -> bool:
	var settings := _fires.settings
	return settings.prefab_scenes or settings.plant_scenes or settings.marker_scenes or _instances


func _have_moved(viewers: PackedVector3Array) -> bool:
	if viewers.size() != _searched_from.size():
		return true
	for at in viewers.size():
		if viewers[at].distance_to(_searched_from[at]) > STEP_M:
			return true
	return false


func _start_search(viewers: PackedVector3Array) -> void:
	var search := Search.new(viewers, reach_m, plant_reach_m)
	_searched_from = viewers
	_is_stale = false
	for island in _fires.islands:
		search.add_island(island, _finder_of)
	var known := _sites
	_jobs.start(&"search", func() -> Search: return search.run(known), _take_sites)


func _finder_of(island: Island) -> SiteFinder:
	if not _finders.has(island):
		_finders[island] = SiteFinder.new(island, _fires.settings)
	return _finders[island]


func _take_sites(search: Search) -> void:
	_sites = search.sites
	_waiting = search.in_reach
	_leaving.clear()
	for key: Variant in _instances:
		var instance := _instances[key]
		var site: Site = _sites.get(key)
		if site == instance.site or site and site.is_like(instance.site):
			instance.site = site
		else:
			_leaving.append(key)


func _remove_leaving(deadline_us: float) -> void:
	while _leaving:
		var key: Variant = _leaving.pop_back()
		if _instances.has(key):
			_remove(key)
		if Time.get_ticks_usec() > deadline_us:
			return


## A site whose instance is out of date must lose that first.
func _add_waiting(deadline_us: float) -> void:
	while _waiting and not _leaving and is_inside_tree():
		var key: Variant = _waiting[-1]
		var site: Site = null if _instances.has(key) else _sites.get(key)
		var node := _library.instantiate(site.path) if site else null
		if site and not node and _library.is_usable(site.path):
			return
		_waiting.pop_back()
		if node:
			_add(key, site, node)
			if Time.get_ticks_usec() > deadline_us:
				return


func _add(key: Variant, site: Site, node: Node3D) -> void:
	_instances[key] = Instance.new(site, node)
	add_child(node, not site.is_plant)
	_find_burn_materials(_instances[key])
	_call_watchers(key)
	if _instances[key].listens():
		_listening[key] = true
		_tell(key)


func _find_burn_materials(instance: Instance) -> void:
	if DisplayServer.get_name() != "headless" and not Engine.is_editor_hint():
		instance.meshes = Instance.BurningMeshes.new(instance.node, _reads_burn)
		for material in instance.meshes.materials:
			burn_material_found.emit(material)


## An instance whose site is out of date is told nothing, since an edit may have given its parts other indices.
func _tell_some(deadline_us: float) -> void:
	if not _untold:
		_untold = _listening.keys()
	while _untold and is_inside_tree():
		var key: Variant = _untold.pop_back()
		if _listening.has(key) and _instances[key].site == _sites.get(key):
			_tell(key)
		if Time.get_ticks_usec() > deadline_us:
			return


## An instance that has heard of a fire that is gone, as after `reset`, is made afresh.
func _tell(key: Variant) -> void:
	var instance := _instances[key]
	var island_fire: WorldFires.IslandFire = _fires.island_fires.get(_fires.islands.find(instance.site.island))
	if not instance.tell(island_fire.burn if island_fire else null, _fires.time_s):
		_remove(key)
		_waiting.append(key)


## A node that the game has moved under another parent is the game's.
func _remove(key: Variant) -> void:
	var instance := _instances[key]
	_instances.erase(key)
	_listening.erase(key)
	if is_instance_valid(instance.node) and instance.node.get_parent() == self:
		remove_child(instance.node)
		instance.node.queue_free()
	_call_watchers(key)


func _call_watchers(key: Variant) -> void:
	for watcher in watchers:
		if watchers[watcher].has(key):
			watcher.call([key])
