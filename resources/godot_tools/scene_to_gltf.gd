extends SceneTree
## Writes the visible meshes of the scene that PYRELAGO_SCENE names to res://scene.glb, where its parent would see them.

enum Status { DONE = 0, NOT_LOADED = 3, NOT_3D, NOT_WRITTEN, NO_MESHES }

var _model := Node3D.new()


func _initialize() -> void:
	ResourceLoader.set_abort_on_missing_resources(false)  # its scripts are left out
	var scene := load(OS.get_environment("PYRELAGO_SCENE")) as PackedScene
	var node := scene.instantiate() if scene else null
	if node is not Node3D:
		quit(Status.NOT_3D if node else Status.NOT_LOADED)
		return
	node.process_mode = Node.PROCESS_MODE_DISABLED
	root.add_child(node)
	await process_frame
	await process_frame  # CSG shapes are built by now
	_model.name = node.name
	_gather(node)
	quit(_write() if _model.get_child_count() else Status.NO_MESHES)


func _gather(node: Node) -> void:
	if node is Node3D and node.is_visible_in_tree() and _is_seen_close_up(node):
		if node is MeshInstance3D and node.mesh:
			var copy := _add(node, node.mesh, Transform3D())
			for surface: int in node.mesh.get_surface_count():
				copy.set_surface_override_material(surface, node.get_active_material(surface))
		elif node.is_class("CSGShape3D") or node.is_class("GridMap"):
			var listed: Array = node.get_meshes()
			for at in range(0, listed.size(), 2):
				_add(node, listed[at + 1], listed[at])
	for child in node.get_children():
		_gather(child)


static func _is_seen_close_up(node: Node3D) -> bool:
	if node is not GeometryInstance3D:
		return true
	return (
		not node.visibility_range_begin and node.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	)


func _add(source: Node3D, mesh: Mesh, pose: Transform3D) -> MeshInstance3D:
	var copy := MeshInstance3D.new()
	copy.name = source.name
	copy.mesh = mesh
	copy.transform = source.global_transform * pose
	_model.add_child(copy, true)
	return copy


func _write() -> Status:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_scene(_model, state) or document.write_to_filesystem(state, "res://scene.glb"):
		return Status.NOT_WRITTEN
	return Status.DONE
