@tool
extends Node
## Imports one island of the Pyrelago export that this file lies in, into the Terrain3D that is this node's parent.
## It replaces that terrain's regions and plants, and its mesh assets. Save the scene afterwards.

const PLANT_FLOATS := 6

## Its place in the list of IMPORT.txt, from 0.
@export var island := 0
@export_tool_button("Import") var button := import_island


func import_island() -> void:
	var terrain: Variant = get_parent()
	var level: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_path("level.json")))
	var entry: Dictionary = level.islands[island]
	var maps: Dictionary = entry.terrain3d
	var control := FileAccess.get_file_as_bytes(_path(maps.control))  # as bytes, since its bits are not numbers
	var height := Image.load_from_file(_path(maps.height))
	height.convert(Image.FORMAT_RF)
	terrain.region_size = int(maps.region_size)
	terrain.vertex_spacing = entry.spacing_m
	var images: Array[Image] = [
		height,
		Image.create_from_data(maps.size[0], maps.size[1], false, Image.FORMAT_RF, control),
		Image.load_from_file(_path(maps.colour)),
	]
	terrain.data.import_images(images, Vector3.ZERO, 0.0, 1.0)
	var plants := _transforms(FileAccess.get_file_as_bytes(_path(entry.plants.raw)).to_float32_array())
	var id := 0
	for prototype in plants:
		_add_mesh(terrain, id, level.prototypes[prototype])
		terrain.instancer.clear_by_mesh(id)
		terrain.instancer.add_transforms(id, plants[prototype], PackedColorArray(), true)
		id += 1


func _path(name: String) -> String:
	return ProjectSettings.globalize_path(get_script().resource_path.get_base_dir().path_join(name))


func _add_mesh(terrain: Variant, id: int, prototype: Dictionary) -> void:
	if ClassDB.class_exists(&"Terrain3DMeshAsset"):
		var asset: Variant = ClassDB.instantiate(&"Terrain3DMeshAsset")
		asset.name = prototype.id
		asset.scene_file = load(ProjectSettings.localize_path(_path(prototype.meshes[0])))
		terrain.assets.set_mesh_asset(id, asset)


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
