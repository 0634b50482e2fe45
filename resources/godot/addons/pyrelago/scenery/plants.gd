extends Node3D
## An island's plants and rocks near the viewer: a MultiMesh for each prototype in each 128 m chunk.
## A chunk that lies over two regions is two nodes, since each reads one burn map.

## Emitted when one of a region's chunks has been added or dropped.
signal chunks_changed(region_key: Vector2i)

const Assets := preload("assets.gd")
const Batches := preload("batches.gd")
const BurnMaps := preload("burn_maps.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Models := preload("models.gd")
const Region := preload("../data/region.gd")
const ReplaceableBatch := preload("../scenes/replaceable_batch.gd")
const Site := preload("../scenes/site.gd")
const SHADER := preload("../shaders/plant.gdshader")
const CHUNK_M := 128.0
const REACH_M := 400.0
## A chunk is dropped this much further off than it is loaded.
const SLACK_M := 32.0
## A chunk whose middle is further than this has its coarse meshes.
const FINE_M := 130.0
## A prototype is not drawn where its height is less than this share of its distance.
const MIN_HEIGHT_SHARE := 0.006
## One of this height or more has an impostor instead, and so is drawn for as long as its chunk is loaded.
const MIN_IMPOSTOR_HEIGHT_M := 2.4

## By the chunk's x and z, and then the region's.
var chunks: Dictionary[Vector4i, Node3D] = {}

var _island: Island
var _assets: Assets
var _maps: BurnMaps
## By the region's key and the surface's own material.
var _materials: Dictionary[Array, ShaderMaterial] = {}
## How often each region's plants have been edited. A chunk has the number that it was made at.
var _versions: Dictionary[Vector2i, int] = {}


func _init(island: Island, assets: Assets, maps: BurnMaps) -> void:
	_island = island
	_assets = assets
	_maps = maps


## Loads the chunks near a viewer, and frees the far ones. Returns whether all the near ones are loaded.
func follow(viewer: Vector3, jobs: Jobs) -> bool:
	for key: Vector4i in chunks.keys():
		if _gap_m(Vector2i(key.x, key.y), viewer) > REACH_M + SLACK_M:
			_drop(key)
	var settled := true
	var wanted: Array[Array] = []
	for region_key in _island.keys_near(viewer.x, viewer.z, REACH_M + CHUNK_M):
		var region := _island.request(region_key, jobs)
		settled = settled and region != null
		for chunk: Vector2i in region.chunks if region else {}:
			var key := Vector4i(chunk.x, chunk.y, region_key.x, region_key.y)
			var version: int = _versions.get(region_key, 0)
			if (
				not (chunks.has(key) and chunks[key].get_meta(&"version") == version)
				and _gap_m(chunk, viewer) <= REACH_M
			):
				settled = false
				if _has_models(region.plants, region.chunks[chunk], jobs):
					var work := _buffers.bind(region.plants, region.chunks[chunk], _corner(chunk))
					wanted.append([_gap_m(chunk, viewer), key, work, version])
	wanted.sort_custom(func(first: Array, second: Array) -> bool: return first[0] < second[0])
	for one in wanted:
		jobs.start([one[1], one[3]], one[2], _add.bind(one[1], one[3]))
	return settled


## Rebuilds a region's chunks after an edit to its plants. The old ones stand until the new ones are ready.
func refresh(region_key: Vector2i) -> void:
	_versions[region_key] = _versions.get(region_key, 0) + 1
	var region := _island.region_at(region_key.y * _island.side, region_key.x * _island.side)
	for key: Vector4i in chunks.keys():
		if Vector2i(key.z, key.w) == region_key and not region.chunks.has(Vector2i(key.x, key.y)):
			_drop(key)


func _drop(key: Vector4i) -> void:
	chunks[key].queue_free()
	chunks.erase(key)
	chunks_changed.emit(Vector2i(key.z, key.w))


static func _corner(chunk: Vector2i) -> Vector3:
	return Vector3(chunk.x, 0.0, chunk.y) * CHUNK_M


static func _gap_m(chunk: Vector2i, viewer: Vector3) -> float:
	var offset := (Vector2(viewer.x, viewer.z) - (Vector2(chunk) + Vector2(0.5, 0.5)) * CHUNK_M).abs()
	return (offset - Vector2.ONE * CHUNK_M / 2.0).maxf(0.0).length()


## Returns each prototype's transforms from the chunk's corner. It runs on a worker. A turn is clockwise from above.
static func _buffers(plants: PackedFloat32Array, starts: PackedInt32Array, corner: Vector3) -> Dictionary:
	var buffers := {}
	for group in starts.size() - 1:
		var buffer := PackedFloat32Array()
		for at in range(
			Region.PLANT_FLOATS * starts[group], Region.PLANT_FLOATS * starts[group + 1], Region.PLANT_FLOATS
		):
			var cosine := cos(plants[at + 3]) * plants[at + 4]
			var sine := sin(plants[at + 3]) * plants[at + 4]
			buffer.append_array([cosine, 0.0, -sine, plants[at] - corner.x, 0.0, plants[at + 4], 0.0, plants[at + 1]])
			buffer.append_array([sine, 0.0, cosine, plants[at + 2] - corner.z])
		buffers[int(plants[Region.PLANT_FLOATS * starts[group] + 5])] = buffer
	return buffers


func _add(buffers: Dictionary, key: Vector4i, version: int) -> void:
	var region_key := Vector2i(key.z, key.w)
	if version != _versions.get(region_key, 0):
		return
	if chunks.has(key):
		chunks[key].queue_free()
	chunks[key] = Node3D.new()
	chunks[key].set_meta(&"version", version)
	chunks[key].position = _island.origin() + _corner(Vector2i(key.x, key.y))
	for prototype: int in buffers:
		var draw_copies := _draw_copies.bind(_assets.models.loaded("plant_%d" % prototype), prototype, region_key)
		if _assets.settings.plant_scenes.has(prototype):
			var keys := _site_keys(buffers[prototype], _corner(Vector2i(key.x, key.y)), prototype)
			chunks[key].add_child(ReplaceableBatch.new(_assets.scenes, buffers[prototype], keys, draw_copies))
		else:
			draw_copies.call(chunks[key], buffers[prototype])
	add_child(chunks[key])
	chunks_changed.emit(region_key)


func _draw_copies(parent: Node3D, buffer: PackedFloat32Array, levels: Array, prototype: int, region: Vector2i) -> void:
	var height_m := _assets.settings.plant_height_m[prototype]
	var batches := Batches.new(parent, _material_for.bind(region), false)
	var reach_m := maxf(height_m / MIN_HEIGHT_SHARE, FINE_M) if height_m < MIN_IMPOSTOR_HEIGHT_M else 0.0
	for node in batches.add(levels, buffer, FINE_M, reach_m):
		node.set_meta(&"prototype", prototype)
		node.cast_shadow = int(height_m > 2.0) as GeometryInstance3D.ShadowCastingSetting


func _site_keys(buffer: PackedFloat32Array, corner: Vector3, prototype: int) -> Array:
	var keys := []
	for at in range(0, buffer.size(), Batches.TRANSFORM_FLOATS):
		var place := corner + Vector3(buffer[at + 3], buffer[at + 7], buffer[at + 11])
		keys.append(Site.plant_key(_island, place, prototype))
	return keys


## Returns whether the models of a chunk's plants have loaded, and starts to load those that have not.
func _has_models(plants: PackedFloat32Array, starts: PackedInt32Array, jobs: Jobs) -> bool:
	var has_all := true
	for first in starts.slice(0, -1):
		if not _assets.models.request("plant_%d" % plants[Region.PLANT_FLOATS * first + 5], jobs):
			has_all = false
	return has_all


func _material_for(surface: Models.Surface, region_key: Vector2i) -> ShaderMaterial:
	var key := [region_key, surface.material]
	if not _materials.has(key):
		_materials[key] = _assets.surface_material(surface, SHADER)
		_maps.add(_materials[key], region_key)
	return _materials[key]
