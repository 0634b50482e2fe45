extends Node3D
## The level's markers: a node for each island, and under that a Marker3D for each of its markers.

const Island := preload("data/island.gd")

var _island_nodes: Dictionary[Island, Node3D] = {}


func _init(islands: Array[Island]) -> void:
	name = &"Markers"
	for island in islands:
		var node := Node3D.new()
		node.name = island.id
		node.position = island.origin()
		_island_nodes[island] = node
		add_child(node)
		refresh(island)


## Returns an island's markers, in the editor's order. One that the game has freed or moved elsewhere is left out.
func on_island(island: Island) -> Array[Marker3D]:
	var found: Array[Marker3D] = []
	for node in _island_nodes[island].get_children():
		if node is Marker3D and node.has_meta(&"id") and not node.is_queued_for_deletion():
			found.append(node)
	return found


## Brings an island's nodes up to date with its data. A marker keeps its node, with all that the game has put on it.
func refresh(island: Island) -> void:
	var parent := _island_nodes[island]
	var old: Dictionary[String, Marker3D] = {}
	var nodes: Array[Marker3D] = []
	for node in on_island(island):
		old[node.get_meta(&"id")] = node
	for values: Dictionary in island.markers:
		nodes.append(old[values.metadata.id] if old.has(values.metadata.id) else Marker3D.new())
		old.erase(values.metadata.id)
	for node: Marker3D in old.values():
		parent.remove_child(node)
		node.queue_free()
	for index in nodes.size():
		_describe(nodes[index], island.markers[index], island)
		if not nodes[index].get_parent():
			parent.add_child(nodes[index], true)
		parent.move_child(nodes[index], index)


## Godot changes a name that a node cannot have, so the marker's own is among the metadata too.
static func _describe(node: Marker3D, values: Dictionary, island: Island) -> void:
	var metadata: Dictionary = values.metadata.duplicate(true)
	node.name = metadata.name
	node.position = values.position
	node.rotation_degrees = Vector3(0.0, -values.turn_deg, 0.0)
	node.set_meta(&"island", island.name)
	for key: String in metadata:
		node.set_meta(key, metadata[key])
