extends Node3D
## Draws the copies of a model that stands for one of the game's scenes, without those that have their instance.

const Batches := preload("../scenery/batches.gd")
const Scenes := preload("scenes.gd")

var _scenes: Scenes
var _buffer: PackedFloat32Array
var _stride: int
## The copies' numbers in the buffer, by their sites' keys.
var _numbers: Dictionary[Variant, PackedInt32Array] = {}
var _hidden: Dictionary[int, bool] = {}


## `keys` has the key of each copy's site. `draw_copies` adds the nodes that draw a buffer to a parent.
func _init(scenes: Scenes, buffer: PackedFloat32Array, keys: Array, draw_copies: Callable) -> void:
	_scenes = scenes
	_buffer = buffer
	_stride = roundi(buffer.size() / float(keys.size()))
	for number in keys.size():
		_numbers.get_or_add(keys[number], PackedInt32Array()).append(number)
	draw_copies.call(self, buffer)


func _enter_tree() -> void:
	_scenes.watchers[_on_swapped] = _numbers
	_on_swapped(_scenes.instanced_keys().filter(func(key: Variant) -> bool: return _numbers.has(key)))


func _exit_tree() -> void:
	_scenes.watchers.erase(_on_swapped)


func _on_swapped(keys: Array) -> void:
	var changed := []
	for key: Variant in keys:
		for number in _numbers[key]:
			changed.append(number)
			if _scenes.is_instanced(key):
				_hidden[number] = true
			else:
				_hidden.erase(number)
	if not changed:
		return
	var whole := _shown_of_all()
	for node: MultiMeshInstance3D in get_children():
		var copies: PackedInt32Array = node.get_meta(Batches.COPIES_META, PackedInt32Array())
		if not copies:
			_fill(node.multimesh, whole)
		elif changed.any(copies.has):
			_fill(node.multimesh, _shown_of(copies))


func _shown_of_all() -> PackedFloat32Array:
	var ends := PackedInt32Array(_hidden.keys())
	var shown := PackedFloat32Array()
	var start := 0
	ends.sort()
	for end in ends:
		shown.append_array(_buffer.slice(_stride * start, _stride * end))
		start = end + 1
	return shown + _buffer.slice(_stride * start)


func _shown_of(copies: PackedInt32Array) -> PackedFloat32Array:
	var shown := PackedFloat32Array()
	for number in copies:
		if not _hidden.has(number):
			shown.append_array(_buffer.slice(_stride * number, _stride * (number + 1)))
	return shown


func _fill(multimesh: MultiMesh, buffer: PackedFloat32Array) -> void:
	multimesh.instance_count = roundi(buffer.size() / float(_stride))
	if buffer:
		multimesh.buffer = buffer
