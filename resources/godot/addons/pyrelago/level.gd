@tool
extends "slots/level_slots.gd"
## A Pyrelago level: its terrain, its fire, and the game's queries of them. README.md beside this file is the manual.
## Keep it at the world's origin. Its methods work with no camera and no display, and load the data that they need.

## Emitted when an object catches fire.
signal object_ignited(id: String, place: Vector3)
## Emitted when an object stops burning.
signal object_burnt_out(id: String, place: Vector3)
## Emitted when an object falls.
signal object_collapsed(id: String, place: Vector3)
## Emitted when dynamite or an explosive object goes off.
signal exploded(place: Vector3, radius_m: float)
## Emitted, at a throttled rate, when the intensity of an object on the shown island changes.
signal intensity_changed(id: String, intensity: float)
## Emitted when another island is shown.
signal travelled(island: String)
## Emitted when a scenario starts.
signal scenario_started(scenario: String)
## Emitted when the live link has changed an island's markers.
signal markers_changed(island: String)

const FrameBudget := preload("frame_budget.gd")
const Island := preload("data/island.gd")
const IslandFire := preload("island_fire.gd")
const Outdoors := preload("outdoors/outdoors.gd")
const Parts := preload("parts.gd")
const Viewers := preload("viewers.gd")
const WorldFires := preload("world_fires.gd")

## Whether the fire's time follows the game's. If not, call `advance`.
@export var auto_advance := true:
	set(value):
		auto_advance = value
		if _parts and not value:
			_fires.leave_background()
## The time that the add-on may take in a frame of a 60th of a second, on the main thread.
@export_range(0.1, 16.0, 0.1, "or_greater", "suffix:ms") var frame_budget_ms := 1.2
## The material of rivers and lakes, in place of the add-on's.
@export var water_material: Material
## Whether holes are dark, as in the editor, where nothing of the game's is under them.
@export var darken_holes := false
## The agents' size and slope, with which navigation meshes are baked. With none, nothing is baked.
@export var navigation_mesh: NavigationMesh

@export_group("Sky and sea")
## Whether there is a sky, with haze and ambient light, for a camera to which the game gives no environment.
@export var automatic_sky := true
## Whether there is a sun. An automatic one gives way to a DirectionalLight3D of the game's.
@export var sun := Outdoors.Presence.AUTOMATIC
## Whether there is a sea. An automatic one gives way to a wide, flat mesh of the game's at the sea's level.
@export var sea := Outdoors.Presence.AUTOMATIC
## The material of the sea, in place of the add-on's.
@export var sea_material: Material
## The time of day. The sun rises in the east at 6, and sets at 18.
@export_range(0.0, 24.0, 0.05, "suffix:h") var hour := 16.0
@export_group("")

## The fire's time, in seconds. It is read-only.
var time_s: float:
	get:
		return _fires.time_s
## How far the fire's time is behind the game's, while its thread cannot keep up. It is read-only.
var lag_s: float:
	get:
		return _fires.lag_s
## Saves the fire's state as bytes, and loads it.
var saves: Parts.Saves:
	get:
		return _load().saves
## The world's settings, such as `heat_damage`.
var settings: WorldFires.Settings:
	get:
		return _fires.settings
## The queries of holes, rivers and lakes.
var land: Parts.Land:
	get:
		return _load().land
## The multiplayer node, with its limits on what clients may ask for.
var net: Parts.Net:
	get:
		return _load().net
## The live link to the editor.
var link: Parts.Link:
	get:
		return _load().link
## The instances of the game's own scenes.
var scenes: Parts.Scenes:
	get:
		return _load().scenes
## The navigation meshes, and ways round the fire.
var navigation: Parts.Navigation:
	get:
		return _load().navigation
## The name of the scenario that was last started; empty after `reset`.
var playing: String:
	get:
		return _fires.playing
## The name of the island on show; empty until there is a camera, or `travel`.
var island_name: String:
	get:
		return scenery.island.name if scenery else ""
var scenery: Parts.View.Scenery:
	get:
		return _parts.view.scenery if _parts else null
var flames: Parts.View.Flames:
	get:
		return _parts.view.flames if _parts else null

## Null until `_load` is first called.
var _parts: Parts
var _fires: WorldFires:
	get:
		return _load().fires
var _budget := FrameBudget.new()
var _viewers := Viewers.new(self)
## An editor/editor_support.gd in Godot's editor, and otherwise null. An exported game cannot compile that script.
var _editor: RefCounted = _new_editor_support() if Engine.is_editor_hint() else null


func _ready() -> void:
	_load()


## A handler of the game's may take the level out of the tree on the way, as a change of scene does. No thread or job
## may be started after that, since nothing would end it.
func _process(delta: float) -> void:
	_budget.start(frame_budget_ms, delta)
	_load().unload_unused(delta)
	if _editor:
		_editor.advance()
		return
	if auto_advance:
		_fires.advance_in_background(delta)
	_parts.advance(navigation_mesh, delta, _budget)
	if _viewers.camera():
		_advance_view(_viewers.camera().global_position, delta)
	if auto_advance and is_inside_tree():
		_fires.start_workers()


func _physics_process(_delta: float) -> void:
	if not _editor:
		_load().collision.catch_falling(navigation.walker_places())


func _exit_tree() -> void:
	if _parts:
		_fires.stop_threads()


func _get_property_list() -> Array[Dictionary]:
	return _editor.buttons() if _editor else ([] as Array[Dictionary])


func _get(property: StringName) -> Variant:
	return _editor.action_of(property) if _editor else null


func _get_configuration_warnings() -> PackedStringArray:
	return _editor.warnings()


## Moves the fire's time on, however long that takes. Negative and non-finite steps are ignored.
func advance(seconds: float) -> void:
	if seconds >= 0.0 and is_finite(seconds):
		_fires.advance(seconds)


## Lights the nearest sample and the nearest object, or all within a radius. Past a reach, its fire dies out.
## Returns false off the islands, or while a baked fire plays. On a client it only asks the host.
func ignite(x: float, z: float, radius_m := 0.0, height_m := 0.0, reach_m := 0.0) -> bool:
	return _add_spot({"x": x, "z": z, "radius_m": radius_m, "height_m": height_m, "reach_m": reach_m})


## Sets off dynamite, which lights everything within its radius. Returns what `ignite` would.
func detonate(x: float, z: float, radius_m := 8.0, height_m := 0.0) -> bool:
	return _add_spot({"x": x, "z": z, "radius_m": radius_m, "height_m": height_m, "dynamite": true})


## Drops water: burning objects in the circle go out, and nothing there catches again. Returns what `ignite` would.
func douse(x: float, z: float, radius_m: float) -> bool:
	return _add_spot({"x": x, "z": z, "radius_m": radius_m, "water": true})


## Sets the wind from now on: its speed in m/s, and the compass bearing in degrees that it blows toward.
func set_wind(speed: float, bearing: float) -> void:
	if not net.is_client() and is_finite(speed + bearing):
		_fires.set_wind(maxf(speed, 0.0), bearing)


## Starts a scenario from time 0. A baked fire costs no simulation, and cannot be added to. Returns false if there is no
## such scenario, or on a client.
func play_scenario(scenario_name: String, baked := false) -> bool:
	var number := scenario_names().find(scenario_name)
	if number < 0 or net.is_client():
		return false
	_fires.play(number, baked)
	return true


## Removes all fire and wind, and sets the time to 0.
func reset() -> void:
	if not net.is_client():
		_fires.clear()


## Shows another island, and drops what was loaded for the last. A camera that comes over one does this by itself.
## Returns a place to stand there, or Vector3.INF if there is no such island.
func travel(island: String) -> Vector3:
	var number := island_names().find(island)
	if number < 0:
		return Vector3.INF
	_parts.view.show_island(_fires.islands[number])
	return _fires.islands[number].outline.landing


## Registers a player, so that smoke and collision follow it as they do the camera. On a host, give the peer whose
## player it is.
func add_player(player: Node3D, peer := 0) -> void:
	if player:
		_viewers.add_player(player, peer)


## Returns the names of the level's islands.
func island_names() -> PackedStringArray:
	return _fires.islands.map(func(island: Island) -> String: return island.name)


## Returns the names of the level's scenarios.
func scenario_names() -> PackedStringArray:
	return _fires.scenarios.map(func(one: Dictionary) -> String: return one.name)


## Returns a copy of a scenario's ignitions, water, guards, crowds and view. It is empty if there is no such scenario.
func scenario(scenario_name: String) -> Dictionary:
	var number := scenario_names().find(scenario_name)
	return {} if number < 0 else _fires.scenarios[number].duplicate(true)


## Returns the nodes of the markers of one kind, or of all kinds; on one island, or on all. Their metadata are `name`,
## `id`, `kind`, `size_m`, `group`, `island` and `properties`.
func markers(kind := "", island := "") -> Array[Marker3D]:
	var found: Array[Marker3D] = []
	for one in _islands_called(island):
		for node in _parts.markers.on_island(one):
			if not kind or node.get_meta(&"kind") == kind:
				found.append(node)
	return found


## Returns the `name`, `id`, `prefab`, `group`, `line`, `properties`, `transform` and `island` of a prop or building,
## given its name or the id of a part. It is empty if there is none. With no island, the one on show is tried first.
func object_info(id: String, island := "") -> Dictionary:
	for one in _islands_called(island if island else island_name) + _islands_called(island):
		var info := one.objects.describe(id.get_slice("/", 0), one.origin())
		if info:
			return info.merged({"island": one.name})
	return {}


## Returns the names of the props and buildings in a group, at any depth, or with no group all of them.
func objects_in(group := "", island := "") -> PackedStringArray:
	var names := PackedStringArray()
	for one in _islands_called(island):
		names.append_array(one.objects.names_in_group(group))
	return names


## Returns whether the scenery and collision near every viewer have been loaded.
func is_loaded() -> bool:
	if _editor:
		return _editor.preview != null and _editor.preview.is_settled()
	return _parts != null and _parts.is_loaded()


## Returns the height of the ground or the sea bed; 0 off the islands. While there is no viewer, it also loads the
## collision there.
func height_at(x: float, z: float) -> float:
	var number := _fires.island_at(x, z)
	if number == WorldFires.NONE:
		return 0.0
	if _viewers.places().is_empty():
		_parts.collision.load_at(number, x, z)
	return _fires.islands[number].height_at(x - _fires.islands[number].west, z - _fires.islands[number].north)


## Returns the painted flammability at the nearest sample; 0 off the islands.
func flammability_at(x: float, z: float) -> float:
	var number := _fires.island_at(x, z)
	if number == WorldFires.NONE:
		return 0.0
	var sample := _nearest_sample(number, x, z)
	var region := _fires.islands[number].region_at(sample.y, sample.x)
	return region.flammability[region.index(sample.y, sample.x)]


## Returns the time at which the fire reached the nearest sample; INF if it has not.
func arrival_at(x: float, z: float) -> float:
	var number := _fires.island_at(x, z)
	if not _fires.island_fires.has(number):
		return INF
	var sample := _nearest_sample(number, x, z)
	var arrival_s := _fires.island_fires[number].burn.arrival(sample.y, sample.x)
	return arrival_s if arrival_s <= time_s and arrival_s < IslandFire.Burn.NEVER_S else INF


## Returns the time at which each object caught fire, by its id, earliest first.
func object_ignitions() -> Dictionary:
	return _fires.object_ignitions()


## Returns the smoke's density, from 0 to 1, at a position or along the line from it to another.
func smoke_at(place: Vector3, to := Vector3.INF) -> float:
	var island_fire := _island_fire_at(place)
	if not island_fire:
		return 0.0
	var origin := island_fire.island.origin()
	var viewers := island_fire.to_island(_viewers.places() if _viewers.places() else PackedVector3Array([place]))
	return island_fire.smoke.density(place - origin, (to if to.is_finite() else place) - origin, viewers, time_s)


## Returns how clear a line of sight is, from 0 to 1. Only smoke counts.
func visibility(from: Vector3, to: Vector3) -> float:
	return 1.0 - settings.smoke_hides * smoke_at(from, to)


## Returns the share of its detection radius that the smoke leaves a guard at a position.
func detection_at(place: Vector3) -> float:
	return lerpf(1.0, settings.smoke_detection, smoke_at(place))


## Returns the share of a player's health that a blast takes at a position. Call it on `exploded`.
func blast_harm(blast: Vector3, radius_m: float, place: Vector3) -> float:
	return maxf(1.0 - blast.distance_to(place) / radius_m, 0.0) * settings.blast_damage / 100.0


## Returns the heat at a position, from 0 to 1. It is 1 in a blast, or in the flames of a fire at full intensity.
func heat_at(place: Vector3) -> float:
	var island_fire := _island_fire_at(place)
	return island_fire.sources.heat_at(place - island_fire.island.origin(), time_s) if island_fire else 0.0


## Returns the level's parts. The first call reads the level and creates its nodes.
func _load() -> Parts:
	if not _parts:
		_parts = Parts.new(_folder(), _viewers)
		_parts.object_ignited.connect(object_ignited.emit)
		_parts.object_burnt_out.connect(object_burnt_out.emit)
		_parts.object_collapsed.connect(object_collapsed.emit)
		_parts.exploded.connect(exploded.emit)
		_parts.markers_changed.connect(markers_changed.emit)
		_parts.fires.started.connect(scenario_started.emit)
		_parts.view.island_shown.connect(travelled.emit)
		_parts.view.intensity_changed.connect(intensity_changed.emit)
		if _editor:
			_editor.show(_fires, _folder().path_join("level.res"), _parts.nodes(), _advance_view)
		else:
			for part in _parts.nodes():
				add_child(part)
	return _parts


func _new_editor_support() -> RefCounted:
	var folder := (Parts as Script).resource_path.get_base_dir()
	return load(folder.path_join("editor/editor_support.gd")).new(self, _unload)


## Forgets the level, so that it is read afresh. Only Godot's editor does that.
func _unload() -> void:
	_parts = null


func _advance_view(eye: Vector3, delta: float) -> void:
	var view := _parts.view
	view.darken_holes = darken_holes
	view.water_material = water_material
	view.terrain_material = terrain_material
	if not _editor:  # which has no fire, and would save what the materials were given
		view.game_effects.use_scenes(_effect_scenes())
		view.burn_materials.use_list(burn_materials)
	for property in Outdoors.PROPERTIES:
		view.outdoors.set(property, get(property))
	view.outdoors.advance(_editor.preview.cameras.followed() if _editor else _viewers.camera())
	view.advance(eye, delta, _budget)


## Returns the folder of the level's data. A scene that inherits the level's lies elsewhere, and one that is made local
## has no file.
func _folder() -> String:
	var own := scene_file_path.get_base_dir()
	if own and ResourceLoader.exists(own.path_join("level.res")):
		return own
	return get_meta(&"_pyrelago_folder", "res://level/").trim_suffix("/")


## Returns the island with a name, or all of them for no name.
func _islands_called(island: String) -> Array[Island]:
	return _fires.islands.filter(func(one: Island) -> bool: return not island or one.name == island)


func _add_spot(spot: Dictionary) -> bool:
	spot.merge({"height_m": 0.0, "reach_m": 0.0, "dynamite": false, "water": false})
	for size: String in ["radius_m", "height_m", "reach_m"]:
		if not (spot[size] >= 0.0 and spot[size] < WorldFires.MAX_SIZE_M):
			return false
	return net.request_spot(spot) if net.is_client() else _fires.add(spot)


func _island_fire_at(place: Vector3) -> IslandFire:
	var number := _fires.island_at(place.x, place.z)
	return _fires.island_fires.get(number)


func _nearest_sample(number: int, x: float, z: float) -> Vector2i:
	var island := _fires.islands[number]
	return Vector2i(island.nearest_sample(x - island.west), island.nearest_sample(z - island.north))
