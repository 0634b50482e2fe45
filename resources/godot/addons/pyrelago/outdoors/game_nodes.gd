extends Node
## Finds the game's own sun and sea in the level's world, among the nodes that are there and those that come later.

## A mesh is taken for a sea if it is this wide and long, this flat, and its middle is this near to the sea's level.
const SEA_MIN_WIDTH_M := 200.0
const SEA_MAX_THICKNESS := 0.1
const SEA_MAX_OFFSET_M := 5.0
const CHECKS_A_FRAME := 64

var _level_view: Node3D
var _lights: Array = []
var _seas: Array = []
## Meshes are measured a little later, since a script may give them their shape after it has added them.
var _unmeasured: Array = []


## Nothing under `level_view` counts as the game's.
func _init(level_view: Node3D) -> void:
	_level_view = level_view


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	_lights = get_tree().root.find_children("", "DirectionalLight3D", true, false)
	_unmeasured = get_tree().root.find_children("", "GeometryInstance3D", true, false)


## With no camera, as on a server, nothing else calls `update`.
func _process(_delta: float) -> void:
	if _unmeasured.size() > CHECKS_A_FRAME:
		update()


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


## Measures some of the meshes that have come, and forgets the nodes that have gone. Call it once a frame.
func update() -> void:
	for check in mini(_unmeasured.size(), CHECKS_A_FRAME):
		var node: Variant = _unmeasured.pop_back()
		if _is_games(node) and _is_like_a_sea(node) and node not in _seas:
			_seas.append(node)
	_lights = _lights.filter(_is_games)
	_seas = _seas.filter(_is_games)


## Returns a directional light of the game's, or null. A hidden one counts, since a game may hide its sun at night.
func sun() -> DirectionalLight3D:
	for light: DirectionalLight3D in _lights:
		if light.is_visible_in_tree():
			return light
	return _lights[0] if _lights else null


## Returns whether the game has a sea.
func has_sea() -> bool:
	return not _seas.is_empty()


func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _lights:
		_lights.append(node)
	elif node is GeometryInstance3D and not _level_view.is_ancestor_of(node):
		_unmeasured.append(node)


func _is_games(node: Variant) -> bool:
	if not is_instance_valid(node) or not node.is_inside_tree():
		return false
	return node.get_world_3d() == _level_view.get_world_3d() and not _level_view.is_ancestor_of(node)


static func _is_like_a_sea(node: GeometryInstance3D) -> bool:
	var bounds := node.global_transform * node.get_aabb()
	var width_m := minf(bounds.size.x, bounds.size.z)
	var is_level := bounds.size.y <= SEA_MAX_THICKNESS * width_m and absf(bounds.get_center().y) <= SEA_MAX_OFFSET_M
	return width_m >= SEA_MIN_WIDTH_M and is_level
