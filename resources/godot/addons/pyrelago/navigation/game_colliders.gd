extends Node
## Keeps the triangles of the game's own static colliders, so that they are baked into the navigation meshes.

## Emitted with a box in world space in which a collider has come, gone or moved.
signal changed(box: AABB)

## In each frame, this many colliders are checked for a move.
const CHECKS := 8

var _settings: NavigationMesh
## The colliders under these nodes are baked in another way.
var _left_out: Array[Node]
var _parsed: Dictionary[Node, Collider] = {}
var _waiting: Dictionary[Node, bool] = {}
var _unchecked: Array = []


## One node's triangles and their bounds in world space, and the node's transform when they were read.
class Collider:
	var faces: PackedVector3Array
	var box: AABB
	var pose: Transform3D


func _init(settings: NavigationMesh, left_out: Array[Node]) -> void:
	_settings = settings.duplicate()
	_settings.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	_settings.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_ROOT_NODE_CHILDREN
	_left_out = left_out


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	for node: Node in _parsed.keys().filter(is_instance_valid):
		_on_node_removed(node)
	_parsed.clear()
	for node in get_tree().root.find_children("", "Node3D", true, false):
		_on_node_added(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)
	_waiting.clear()


## Returns whether every collider has been read.
func is_settled() -> bool:
	return _waiting.is_empty()


## Reads new colliders until a deadline, and at least one. Call it once a frame.
func advance(deadline_us: float) -> void:
	if not _unchecked:
		_unchecked = _parsed.keys()
	for _check in mini(CHECKS, _unchecked.size()):
		var node: Variant = _unchecked.pop_back()
		if is_instance_valid(node) and _parsed.has(node) and node.global_transform != _parsed[node].pose:
			_waiting[node] = true
	for node: Node3D in _waiting.keys():
		_parse(node)
		if Time.get_ticks_usec() > deadline_us:
			return


## Returns the triangles of each collider that reaches into a rectangle of the world's x and z. They never change.
func faces_in(rect: Rect2) -> Array[PackedVector3Array]:
	var found: Array[PackedVector3Array] = []
	for collider: Collider in _parsed.values():
		var box := collider.box
		if collider.faces and rect.intersects(Rect2(box.position.x, box.position.z, box.size.x, box.size.z), true):
			found.append(collider.faces)
	return found


func _parse(node: Node3D) -> void:
	_on_node_removed(node)
	var geometry := NavigationMeshSourceGeometryData3D.new()
	if not node.is_class("CSGShape3D"):
		NavigationServer3D.parse_source_geometry_data(_settings, geometry, node)
	elif node.is_root_shape() and node.use_collision and node.collision_layer & _settings.geometry_collision_mask:
		var faces: PackedVector3Array = node.bake_collision_shape().get_faces()  # the parser would read the GPU's mesh
		if faces:
			geometry.add_faces(faces, Transform3D())
	var numbers := geometry.get_vertices()
	var indices := geometry.get_indices()
	var collider := Collider.new()
	indices.reverse()  # the baker's triangles wind the other way
	for index in indices:
		collider.faces.append(Vector3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]))
	collider.pose = node.global_transform
	collider.faces = collider.pose * collider.faces
	collider.box = collider.pose * geometry.get_bounds()
	_parsed[node] = collider
	if collider.faces:
		changed.emit(collider.box)


func _on_node_added(node: Node) -> void:
	var is_static := node is StaticBody3D and node is not AnimatableBody3D
	if not (is_static or node.is_class("GridMap") or node.is_class("CSGShape3D")) or not node.is_inside_tree():
		return
	var is_left_out := _left_out.any(func(parent: Node) -> bool: return parent.is_ancestor_of(node))
	if not is_left_out and node.get_world_3d() == get_viewport().find_world_3d():
		_waiting[node] = true


func _on_node_removed(node: Node) -> void:
	var collider: Collider = _parsed.get(node)
	_parsed.erase(node)
	_waiting.erase(node)
	if collider and collider.faces:
		changed.emit(collider.box)
