extends Node3D
## Draws the copies of a model that stands for one of the game's scenes, without those that have their instance.

const Scenes := preload("scenes.gd")

var _scenes: Scenes
var _buffer: PackedFloat32Array
## Adds the nodes that draw a buffer to a parent.
var _draw_copies: Callable
## The copies' places in the buffer, by their sites' keys.
var _numbers: Dictionary[Variant, PackedInt32Array] = {}
var _hidden: Dictionary[Variant, bool] = {}
var _count: int


## `keys` has the key of each copy's site.
func _init(scenes: Scenes, buffer: PackedFloat32Array, keys: Array, draw_copies: Callable) -> void:
	_scenes = scenes
	_buffer = buffer
	_draw_copies = draw_copies
	_count = keys.size()
	for number in _count:
		_numbers.get_or_add(keys[number], PackedInt32Array()).append(number)
		if scenes.is_instanced(keys[number]):
			_hidden[keys[number]] = true
	scenes.swapped.connect(_on_swapped)
	_rebuild()


## Travel may have dropped the scenery, and its art, in this frame.
func _on_swapped(keys: Array) -> void:
	var is_stale := false
	for key: Variant in keys:
		if _numbers.has(key):
			is_stale = true
			if _scenes.is_instanced(key):
				_hidden[key] = true
			else:
				_hidden.erase(key)
	if is_stale and is_inside_tree():
		_rebuild()


func _rebuild() -> void:
	for node in get_children():
		node.free()
	var ends := PackedInt32Array([_count])
	for key: Variant in _hidden:
		ends.append_array(_numbers[key])
	ends.sort()
	var stride := roundi(_buffer.size() / float(_count))
	var shown := PackedFloat32Array()
	var start := 0
	for end in ends:
		shown.append_array(_buffer.slice(stride * start, stride * end))
		start = end + 1
	if shown:
		_draw_copies.call(self, shown)
