extends RefCounted
## What a level does in Godot's editor: it keeps a preview while its scene is on show, and has buttons in the inspector
## that send the camera to each island.

const Preview := preload("preview.gd")
const BUTTON_PREFIX := "go_to_island_"
## The editor has put its camera back where it was in a scene within this many frames of showing it.
const RESTORE_FRAMES := 10

## Null while the level is not loaded.
var preview: Preview

var _level: Node3D
var _islands: Array[Preview.Cameras.Island] = []
## Has the level forget all that it has loaded.
var _forget: Callable
var _frames := 0
var _pose: Transform3D


func _init(level: Node3D, forget: Callable) -> void:
	_level = level
	_forget = forget
	level.tree_exited.connect(_unload)


## Shows a level that has just been loaded. It takes the arguments of a preview.
func show(fires: Preview.WorldFires, index_path: String, parts: Array[Node], advance_view: Callable) -> void:
	_islands = fires.islands
	preview = Preview.new(fires, index_path, parts, advance_view)
	preview.outdated.connect(_unload)
	_level.add_child(preview, false, Node.INTERNAL_MODE_BACK)
	_level.notify_property_list_changed.call_deferred()


## Sends a camera that nobody has moved yet to the first island. Call it once a frame.
func advance() -> void:
	if preview.cameras.is_on_show():
		_frames += 1
		if _frames == RESTORE_FRAMES and preview.cameras.is_at_start():
			_go_to(0)
	if _level.global_transform != _pose:
		_pose = _level.global_transform
		_level.update_configuration_warnings()


## Returns the warnings for the scene dock.
func warnings() -> PackedStringArray:
	if _pose.is_equal_approx(Transform3D.IDENTITY):
		return []
	return ["The level must be at the world's origin, and neither turned nor scaled. Reset its transform."]


## Returns the buttons as properties, which are shown and never stored.
func buttons() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for number in _islands.size():
		var button := {"name": BUTTON_PREFIX + str(number), "type": TYPE_CALLABLE, "usage": PROPERTY_USAGE_EDITOR}
		button.hint = PROPERTY_HINT_TOOL_BUTTON
		button.hint_string = "Go to %s,Camera3D" % _islands[number].name.replace(",", "")
		properties.append(button)
	return properties


## Returns what a button does, or null for another property.
func action_of(property: String) -> Variant:
	return _go_to.bind(property.trim_prefix(BUTTON_PREFIX).to_int()) if property.begins_with(BUTTON_PREFIX) else null


func _go_to(number: int) -> void:
	if preview and number < _islands.size():
		EditorInterface.set_main_screen_editor("3D")
		preview.cameras.go_to(_islands[number])


func _unload() -> void:
	if preview:
		preview.set_process(false)
		preview.queue_free()
		preview = null
		_islands = []
		_forget.call()
