@tool
extends Node
## Imports one island of the Pyrelago export that this file lies in, into the Terrain3D that is this node's parent.
## It replaces that terrain's regions and their plants. Textures and mesh assets are found by name, and added where
## they are missing, so your own stay. Save the scene afterwards. It needs Godot 4.4 and Terrain3D 1.0.

const PLANT_FLOATS := 6
const BASE_BITS := 27
const HOLE := 1 << 2
## The name of the child that has the rivers and lakes.
const WATER := "Water"
## Where the textures that this script makes are saved.
const TEXTURES := "textures"
## The meta that marks one of those.
const MADE := &"pyrelago_colour"
## How to compress an image, and which of its channels, to get each format.
const COMPRESSIONS := {
	Image.FORMAT_DXT1: [Image.COMPRESS_S3TC, Image.USED_CHANNELS_RGB],
	Image.FORMAT_DXT5: [Image.COMPRESS_S3TC, Image.USED_CHANNELS_RGBA],
	Image.FORMAT_RGTC_RG: [Image.COMPRESS_S3TC, Image.USED_CHANNELS_RG],
	Image.FORMAT_BPTC_RGBA: [Image.COMPRESS_BPTC, Image.USED_CHANNELS_RGBA],
	Image.FORMAT_ETC2_RGB8: [Image.COMPRESS_ETC2, Image.USED_CHANNELS_RGB],
	Image.FORMAT_ETC2_RGBA8: [Image.COMPRESS_ETC2, Image.USED_CHANNELS_RGBA],
	Image.FORMAT_ASTC_4x4: [Image.COMPRESS_ASTC, Image.USED_CHANNELS_RGBA],
}

## The island to import, by its place in the list of IMPORT.txt, from 0.
@export var island := 0
@export_tool_button("Import") var button := import_island
## The size, in samples, of the maps that were last imported.
@export_storage var imported_size := Vector2i.ZERO


## Replaces the parent terrain's regions and plants with those of the chosen island.
func import_island() -> void:
	var terrain := get_parent() as Terrain3D
	var level: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_path("level.json")))
	if not terrain:
		push_error("Make this node the child of a Terrain3D.")
		return
	if island < 0 or island >= level.islands.size():
		push_error("There is no island %d. IMPORT.txt lists them, from 0." % island)
		return
	var entry: Dictionary = level.islands[island]
	var plants := _transforms(FileAccess.get_file_as_bytes(_path(entry.plants.raw)).to_float32_array())
	var scenes: Array = plants.keys().map(func(prototype: int) -> Dictionary: return level.terrain3d.plants[prototype])
	var texture_ids := _ids(entry.terrain3d.textures, terrain.assets.texture_list)
	var mesh_ids := _ids(scenes.map(func(one: Dictionary) -> String: return one.name), terrain.assets.mesh_list)
	if texture_ids.max() >= Terrain3DAssets.MAX_TEXTURES or mesh_ids and mesh_ids.max() >= Terrain3DAssets.MAX_MESHES:
		push_error("The terrain has no room for the island's textures or meshes. Remove some from its assets.")
		return
	_add_textures(terrain.assets, texture_ids, entry)
	_import_maps(terrain, texture_ids, entry)
	_import_water(entry)
	for id in terrain.assets.mesh_list.size():
		if id in mesh_ids or _is_exported(terrain.assets.get_mesh_asset(id).scene_file):
			terrain.instancer.clear_by_mesh(id)
	var transforms := plants.values()
	for at in scenes.size():
		_add_mesh(terrain.assets, mesh_ids[at], scenes[at])
		terrain.instancer.add_transforms(mesh_ids[at], transforms[at], PackedColorArray(), true)


func _path(file: String) -> String:
	return get_script().resource_path.get_base_dir().path_join(file)


func _image(file: String) -> Image:
	return Image.load_from_file(ProjectSettings.globalize_path(_path(file)))


func _is_exported(scene: PackedScene) -> bool:
	return scene and scene.resource_path.match(_path("meshes/plant-*.glb"))


func _import_maps(terrain: Terrain3D, texture_ids: Array[int], entry: Dictionary) -> void:
	var maps: Dictionary = entry.terrain3d
	var control := FileAccess.get_file_as_bytes(_path(maps.control))  # as bytes, since its bits are not numbers
	if texture_ids != range(texture_ids.size()):
		for at in range(0, control.size(), 4):
			var code := control.decode_u32(at)
			var id := texture_ids[code >> BASE_BITS]
			control.encode_u32(at, id << BASE_BITS | code & HOLE)
	var height := _image(maps.height)
	height.convert(Image.FORMAT_RF)
	terrain.region_size = int(maps.region_size)
	terrain.vertex_spacing = entry.spacing_m
	var images: Array[Image] = [
		height,
		Image.create_from_data(maps.size[0], maps.size[1], false, Image.FORMAT_RF, control),
		_image(maps.colour),
	]
	terrain.data.import_images(images, Vector3.ZERO, 0.0, 1.0)
	_finish_regions(terrain, height.get_size())


## Removes the regions that only the last import had. The new ones are given the terrain's spacing, by which Terrain3D
## moves their plants if that is changed.
func _finish_regions(terrain: Terrain3D, size: Vector2i) -> void:
	for region: Terrain3DRegion in terrain.data.get_regions_active():
		var corner: Vector2i = region.location * int(terrain.region_size)
		if Rect2i(Vector2i.ZERO, size).has_point(corner):
			region.vertex_spacing = terrain.vertex_spacing
		elif Rect2i(Vector2i.ZERO, imported_size).has_point(corner):
			terrain.data.remove_region(region, true)
	imported_size = size


## A node of water that is there already follows its file, and keeps what you have set on it.
func _import_water(entry: Dictionary) -> void:
	var path := _path(entry.water_mesh) if entry.water_mesh else ""
	var water := get_node_or_null(WATER)
	if water and water.scene_file_path != path and water.scene_file_path.match(_path("meshes/water-*.glb")):
		water.free()
	if path and not has_node(WATER):
		water = (load(path) as PackedScene).instantiate()
		water.name = WATER
		add_child(water)
		water.owner = owner


## An asset whose albedo is your own keeps its textures and its settings. The others follow the export.
func _add_textures(assets: Terrain3DAssets, ids: Array[int], entry: Dictionary) -> void:
	var all: Array = assets.texture_list.duplicate()
	var exported: Dictionary[int, Dictionary] = {}
	for at in ids.size():
		var id := ids[at]
		var settings: Dictionary = entry.terrain3d.assets[at]
		if id == all.size():
			all.append(Terrain3DTextureAsset.new())
			all[id].name = entry.terrain3d.textures[at]
			all[id].detiling_rotation = settings.detiling_rotation
			all[id].detiling_shift = settings.detiling_shift
		if not _is_own(all[id], "albedo_texture"):
			exported[id] = settings
			all[id].uv_scale = settings.uv_scale
	for slot: String in ["albedo_texture", "normal_texture"]:
		_fill_slot(all, slot, exported)
	for id in all.size():
		assets.set_texture(id, all[id])


## Terrain3D needs one size and format in each slot. So the export's textures follow your own, or else their largest.
func _fill_slot(all: Array, slot: String, exported: Dictionary[int, Dictionary]) -> void:
	var like: Image
	var images: Dictionary[int, Image] = {}
	for id in all.size():
		var texture: Texture2D = all[id].get(slot)
		if _is_own(all[id], slot):
			like = texture.get_image()
		elif exported.has(id):
			images[id] = _image(exported[id][slot])
		elif texture:
			images[id] = texture.get_image().duplicate()
	if images and not like:
		var side: int = images.values().map(func(image: Image) -> int: return image.get_width()).max()
		like = Image.create_empty(side, side, true, Image.FORMAT_RGBA8)
	for id in images:
		all[id].set(slot, _saved(_made_like(images[id], like)))


func _saved(image: Image) -> Texture2D:
	var texture := ImageTexture.create_from_image(image)
	var form := [image.get_width(), image.get_height(), image.get_format(), hash(image.get_data())]
	var path := _path(TEXTURES).path_join("%d_%d_%d_%08x.res" % form)
	texture.set_meta(MADE, true)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	if not ResourceLoader.exists(path) and ResourceSaver.save(texture, path, ResourceSaver.FLAG_COMPRESS) != OK:
		push_error("%s cannot be written, so the scene will hold that texture itself." % path)
		return texture
	return load(path)


## An asset that is there keeps its settings, and a scene of your own.
func _add_mesh(assets: Terrain3DAssets, id: int, plant: Dictionary) -> void:
	var scene: PackedScene = load(_path(plant.scene))
	var asset: Terrain3DMeshAsset = assets.get_mesh_asset(id)
	if asset and (asset.scene_file == scene or not _is_exported(asset.scene_file)):
		return
	asset = asset if asset else Terrain3DMeshAsset.new()
	asset.name = plant.name
	asset.scene_file = scene
	for level: int in plant.ranges_m.size():
		asset.set_lod_range(level, plant.ranges_m[level])
	assets.set_mesh_asset(id, asset)


## Terrain3D puts a placeholder, which has no file, in an empty slot. Beside an exported albedo, that is not your own.
static func _is_own(asset: Terrain3DTextureAsset, slot: String) -> bool:
	var texture: Texture2D = asset.get(slot)
	if not texture or texture.has_meta(MADE):
		return false
	var is_placeholder := texture is ImageTexture and (not texture.resource_path or "::" in texture.resource_path)
	return slot == "albedo_texture" or not is_placeholder or _is_own(asset, "albedo_texture")


## Gives an image the size, the mipmaps and the format of another.
static func _made_like(image: Image, like: Image) -> Image:
	if image.is_compressed():
		image.decompress()
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8 if like.is_compressed() else like.get_format())
	image.resize(like.get_width(), like.get_height(), Image.INTERPOLATE_LANCZOS)
	if like.has_mipmaps():
		image.generate_mipmaps()
	if COMPRESSIONS.has(like.get_format()):
		image.compress_from_channels(COMPRESSIONS[like.get_format()][0], COMPRESSIONS[like.get_format()][1])
	if image.get_format() != like.get_format():
		push_error("The export's textures cannot be put in the format of yours. Import yours as VRAM Compressed.")
	return image


## For each name, the id of the asset that has it, or else the next free one.
static func _ids(names: Array, assets: Array) -> Array[int]:
	var known := assets.map(func(asset: Resource) -> String: return asset.get("name"))
	var ids: Array[int] = []
	for wanted: String in names:
		if wanted not in known:
			known.append(wanted)
		ids.append(known.find(wanted))
	return ids


## By prototype. A plant is x, y, z, a turn that is clockwise from above, its scale and its prototype.
static func _transforms(plants: PackedFloat32Array) -> Dictionary[int, Array]:
	var found: Dictionary[int, Array] = {}
	for at in range(0, plants.size(), PLANT_FLOATS):
		if not found.has(int(plants[at + 5])):
			var none: Array[Transform3D] = []
			found[int(plants[at + 5])] = none
		var turned := Basis(Vector3.UP, -plants[at + 3]) * plants[at + 4]
		found[int(plants[at + 5])].append(Transform3D(turned, Vector3(plants[at], plants[at + 1], plants[at + 2])))
	return found
