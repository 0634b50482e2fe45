extends RefCounted
## Makes the MultiMesh nodes that draw a chunk's copies of a model: one for each surface of each level of detail.

const Models := preload("models.gd")
## A model with more than two levels may be heavy, so all but its coarsest are chosen for cells of this size.
const CELL_M := 32.0
## Such a model has its finest level in a cell whose middle is within this distance.
const FINEST_M := 48.0
## A node that draws only a cell has this metadata: the numbers of its copies in the whole buffer, in order.
const COPIES_META := &"copies"
const TRANSFORM_FLOATS := 12
const COLOUR_AND_DATA_FLOATS := 8

var _parent: Node3D
## Returns the material for a surface.
var _material_for: Callable
var _has_custom_data: bool
var _stride: int


func _init(parent: Node3D, material_for: Callable, has_custom_data: bool) -> void:
	_parent = parent
	_material_for = material_for
	_has_custom_data = has_custom_data
	_stride = TRANSFORM_FLOATS + (COLOUR_AND_DATA_FLOATS if has_custom_data else 0)


## Adds the nodes for a buffer of instances, and returns them. The coarsest level is drawn from `coarse_m` to `reach_m`.
func add(levels: Array, buffer: PackedFloat32Array, coarse_m: float, reach_m: float) -> Array[MultiMeshInstance3D]:
	var last := levels.size() - 1
	var nodes: Array[MultiMeshInstance3D] = []
	if last == 1:
		nodes = _add_level(levels[0], buffer, 0.0, coarse_m)
	nodes += _add_level(levels[last], buffer, coarse_m if last else 0.0, reach_m)
	var coarsest := nodes[-1]
	for copies: PackedInt32Array in _copies_by_cell(buffer) if last > 1 else []:
		var cell := PackedFloat32Array()
		for number in copies:
			cell.append_array(buffer.slice(number * _stride, (number + 1) * _stride))
		var begin_m := 0.0
		for level in last:
			var end_m := lerpf(FINEST_M, coarse_m, level / (last - 1.0)) if level < last - 1 else 0.0
			for node in _add_level(levels[level], cell, begin_m, end_m):
				node.visibility_parent = node.get_path_to(coarsest)  # so it is hidden while that is drawn
				node.set_meta(COPIES_META, copies)
				nodes.append(node)
			begin_m = end_m
	return nodes


## An `end_m` of 0 is no end.
func _add_level(
	surfaces: Array, buffer: PackedFloat32Array, begin_m: float, end_m: float
) -> Array[MultiMeshInstance3D]:
	var nodes: Array[MultiMeshInstance3D] = []
	for surface: Models.Surface in surfaces:
		var node := MultiMeshInstance3D.new()
		node.multimesh = MultiMesh.new()
		node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		node.multimesh.use_colors = _has_custom_data  # all white, or the Compatibility renderer tints it with the data
		node.multimesh.use_custom_data = _has_custom_data
		node.multimesh.mesh = surface.mesh
		node.multimesh.instance_count = roundi(buffer.size() / float(_stride))
		node.multimesh.buffer = buffer
		node.material_override = _material_for.call(surface)
		node.visibility_range_begin = begin_m
		node.visibility_range_end = end_m
		_parent.add_child(node)
		nodes.append(node)
	return nodes


## Returns the numbers of the copies in each cell.
func _copies_by_cell(buffer: PackedFloat32Array) -> Array:
	var cells := {}
	for at in range(0, buffer.size(), _stride):
		var cell := Vector2i(floori(buffer[at + 3] / CELL_M), floori(buffer[at + 11] / CELL_M))
		cells.get_or_add(cell, PackedInt32Array()).append(roundi(at / float(_stride)))
	return cells.values()
