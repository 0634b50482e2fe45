extends RefCounted
## Finds the objects, markers and plants of one island that stand for the game's scenes, and are near a place.
## It is made on the main thread, and then used on one other at a time.

const Files := preload("../data/files.gd")
const Island := preload("../data/island.gd")
const Objects := preload("../data/objects.gd")
const Region := preload("../data/region.gd")
const Settings := preload("../data/settings.gd")
const Site := preload("site.gd")
const CELL_M := 128.0
const PLANT_CHUNK_M := 128.0

## Only its name and its place are read, since its caches are the main thread's.
var _island: Island
var _settings: Settings
var _objects: Objects
var _markers: Array
## The sites of the objects and markers in each square of the world, by their keys.
var _cells: Dictionary[Vector2i, Dictionary] = {}
var _is_listed := false


func _init(island: Island, settings: Settings) -> void:
	_island = island
	_settings = Files.shallow_copy(settings)
	_objects = island.objects.copy_for_worker() if settings.prefab_scenes else null
	_markers = island.markers


## Adds the sites of the objects and markers within a distance of a viewer to `found`, by their keys. `land` is this
## thread's copy of the island.
func add_items(land: Island, viewer: Vector3, reach_m: float, found: Dictionary[Variant, Site]) -> void:
	if not _is_listed:
		_is_listed = true
		_list_objects()
		_list_markers()
	for cell in _cells:
		if _gap_m(cell, CELL_M, viewer) <= reach_m:
			for key: Variant in _cells[cell]:
				var site: Site = _cells[cell][key]
				if site.pose.origin.distance_to(viewer) <= reach_m:
					_note_ground_fuel(land, site)
					found[key] = site


## Adds the sites of the plants likewise, taking those that are `known` as they are.
func add_plants(
	land: Island, viewer: Vector3, reach_m: float, found: Dictionary[Variant, Site], known: Dictionary[Variant, Site]
) -> void:
	var from := viewer - _island.origin()
	for region_key: Vector2i in land.keys_near(from.x, from.z, reach_m) if _settings.plant_scenes else []:
		var region := land.region_at(region_key.y * land.side, region_key.x * land.side)
		for chunk: Vector2i in region.chunks:
			if _gap_m(chunk, PLANT_CHUNK_M, from) <= reach_m:
				for at in _plants_near(region.plants, region.chunks[chunk], from, reach_m):
					var plant := region.plants.slice(at, at + Region.PLANT_FLOATS)
					var key: Variant = Site.plant_key(_island, Vector3(plant[0], plant[1], plant[2]), int(plant[5]))
					found[key] = known[key] if known.has(key) else _plant_site(plant)


static func _gap_m(cell: Vector2i, side_m: float, place: Vector3) -> float:
	var offset := (Vector2(place.x, place.z) - (Vector2(cell) + Vector2(0.5, 0.5)) * side_m).abs()
	return (offset - Vector2.ONE * side_m / 2.0).maxf(0.0).length()


## Returns the offsets of those of a chunk's plants that have a scene, and are near a place.
func _plants_near(
	plants: PackedFloat32Array, starts: PackedInt32Array, from: Vector3, reach_m: float
) -> PackedInt32Array:
	var offsets := PackedInt32Array()
	for group in starts.size() - 1:
		var first := Region.PLANT_FLOATS * starts[group]
		if _settings.plant_scenes.has(int(plants[first + 5])):
			for at in range(first, Region.PLANT_FLOATS * starts[group + 1], Region.PLANT_FLOATS):
				if from.distance_to(Vector3(plants[at], plants[at + 1], plants[at + 2])) <= reach_m:
					offsets.append(at)
	return offsets


## It burns for as long as burning_plant.gdshaderinc takes to scorch its top.
func _plant_site(plant: PackedFloat32Array) -> Site:
	var prototype := int(plant[5])
	var basis := Basis(Vector3.UP, -plant[3]).scaled(Vector3.ONE * plant[4])
	var pose := Transform3D(basis, _island.origin() + Vector3(plant[0], plant[1], plant[2]))
	var site := _new_site(_settings.plant_scenes[prototype], pose, {"properties": {}})
	var climb_m_s := _settings.climb_m_s * _settings.combustibility[prototype]
	site.is_plant = true
	site.burn_s = (7.0 + 2.2 * plant[4] * _settings.plant_height_m[prototype]) / climb_m_s if climb_m_s else 0.0
	return site


func _list_objects() -> void:
	var objects := _objects
	for at: int in objects.placement_names.size() if objects else 0:
		var scene: Dictionary = _settings.prefab_scenes.get(objects.placement_prefabs[at], {})
		if scene:
			var info := objects.describe(objects.placement_names[at], _island.origin())
			var site := _new_site(scene, info.transform, info)
			site.parts = range(objects.placement.bsearch(at), objects.placement.bsearch(at + 1))
			_put(Site.object_key(_island, info.id), site)


func _list_markers() -> void:
	for marker: Dictionary in _markers:
		var scene: Dictionary = _settings.marker_scenes.get(marker.metadata.kind, {})
		if scene:
			var pose := Transform3D(Basis(Vector3.UP, -deg_to_rad(marker.turn_deg)), _island.origin() + marker.position)
			_put("%s/markers/%s" % [_island.id, marker.metadata.id], _new_site(scene, pose, marker.metadata))


## A marker burns as long as the ground under it. That is looked up only once it is near, since it needs its region.
func _note_ground_fuel(land: Island, site: Site) -> void:
	if not site.parts and not site.burn_s:
		var place := site.pose.origin - _island.origin()
		var row := _island.nearest_sample(place.z)
		var column := _island.nearest_sample(place.x)
		var region := land.region_at(row, column)
		site.burn_s = _settings.burn_s[region.material[region.index(row, column)]]


func _new_site(scene: Dictionary, pose: Transform3D, info: Dictionary) -> Site:
	var site := Site.new()
	site.island = _island
	site.path = scene.path
	site.pose = pose.scaled_local(Vector3.ONE * scene.scale)
	site.info = info.merged({"island": _island.name})
	return site


func _put(key: String, site: Site) -> void:
	var cell := Vector2i((Vector2(site.pose.origin.x, site.pose.origin.z) / CELL_M).floor())
	_cells.get_or_add(cell, {})[key] = site
