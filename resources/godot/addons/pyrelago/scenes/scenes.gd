extends Node3D
## Instances the game's own scenes near the viewers, for the objects, plants and markers that stand for them.

## Emitted when a site gets its instance, or loses it.
signal swapped(key: Variant)
## Emitted when the objects that need the add-on's own colliders are no longer the same.
signal colliders_changed
## Emitted for each material of a new instance that reads the burn state.
signal burn_material_found(material: ShaderMaterial)

const Instance := preload("instance.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Library := preload("library.gd")
const Objects := preload("../data/objects.gd")
const Site := preload("site.gd")
const SiteFinder := preload("site_finder.gd")
const WorldFires := preload("../world_fires.gd")
## The sites are found again when a viewer has gone this far.
const STEP_M := 8.0
## An instance is freed this much further off than it is made.
const SLACK_M := 16.0
## The add-on's own collision reaches about this far.
const MIN_REACH_M := 128.0
## In each frame, no more instances are made, and no more are told of their fire, once that has taken this long.
const BUDGET_USEC := 300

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

var _fires: WorldFires
var _library := Library.new()
var _jobs := Jobs.new()
var _finders: Dictionary[Island, SiteFinder] = {}
## The sites within reach and slack of a viewer, and the instances, by their keys.
var _sites: Dictionary[Variant, Site] = {}
var _instances: Dictionary[Variant, Instance] = {}
## The keys of the sites that are to get an instance, with the nearest last.
var _waiting := []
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
	_jobs.discard_all()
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
	return not _has_work() or not _is_stale and _waiting.is_empty()


## Finds the sites afresh, after the live link has changed the level. What is as it was keeps its instance.
func refresh() -> void:
	_jobs.discard_all()
	_finders.clear()
	_sites.clear()
	_is_stale = true
	if _prefab_scenes != _fires.settings.prefab_scenes:
		_prefab_scenes = _fires.settings.prefab_scenes
		colliders_changed.emit()


## Streams the instances round the viewers, and tells them of their fire. Call it once a frame.
func advance(viewers: PackedVector3Array) -> void:
	if not _has_work():
		return
	_jobs.poll()
	if _is_stale and _jobs.is_idle() or _have_moved(viewers):
		_search(viewers)
	_add_waiting()
	_tell_some()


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


func _search(viewers: PackedVector3Array) -> void:
	var found: Dictionary[Variant, Site] = {}
	_searched_from = viewers
	_is_stale = false
	for island in _fires.islands:
		var bounds := Rect2(
			island.west, island.north, island.columns * island.spacing_m, island.rows * island.spacing_m
		)
		for viewer in viewers:
			if bounds.grow(maxf(reach_m, plant_reach_m) + SLACK_M).has_point(Vector2(viewer.x, viewer.z)):
				if not _finders.has(island):
					_finders[island] = SiteFinder.new(island, _fires.settings, _library)
				_finders[island].add_items(viewer, reach_m + SLACK_M, found)
				if not _finders[island].add_plants(viewer, plant_reach_m + SLACK_M, found, _sites, _jobs):
					_is_stale = true
	_sites = found
	for key: Variant in _instances.keys():
		var instance := _instances[key]
		if _is_stale and instance.site.is_plant:  # its region may be one that is loading again
			found.get_or_add(key, instance.site)
		if not found.has(key) or found[key] != instance.site and not found[key].is_like(instance.site):
			_remove(key)
		else:
			instance.site = found[key]
	_list_waiting()


func _list_waiting() -> void:
	var near: Array[Array] = []
	for key: Variant in _sites:
		if not _instances.has(key):
			var distance_m := INF
			for viewer in _searched_from:
				distance_m = minf(distance_m, viewer.distance_to(_sites[key].pose.origin))
			if distance_m <= (plant_reach_m if _sites[key].is_plant else reach_m):
				near.append([-distance_m, near.size(), key])
	near.sort()
	_waiting = near.map(func(one: Array) -> Variant: return one[2])


func _add_waiting() -> void:
	var end_usec := Time.get_ticks_usec() + BUDGET_USEC
	while _waiting:
		var site := _sites[_waiting[-1]]
		var node := _library.instantiate(site.path)
		if not node and _library.is_usable(site.path):
			return
		var key: Variant = _waiting.pop_back()
		if node:
			_instances[key] = Instance.new(site, node)
			add_child(node, not site.is_plant)
			_find_burn_materials(_instances[key])
			swapped.emit(key)
			if _instances[key].listens():
				_listening[key] = true
				_tell(key)
		if Time.get_ticks_usec() > end_usec:
			return


func _find_burn_materials(instance: Instance) -> void:
	if DisplayServer.get_name() != "headless" and not Engine.is_editor_hint():
		instance.meshes = Instance.BurningMeshes.new(instance.node, _reads_burn)
		for material in instance.meshes.materials:
			burn_material_found.emit(material)


func _tell_some() -> void:
	var end_usec := Time.get_ticks_usec() + BUDGET_USEC
	if not _untold:
		_untold = _listening.keys()
	while _untold:
		var key: Variant = _untold.pop_back()
		if _listening.has(key):
			_tell(key)
		if Time.get_ticks_usec() > end_usec:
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
	swapped.emit(key)
