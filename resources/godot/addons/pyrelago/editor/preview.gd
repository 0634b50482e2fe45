extends Node3D
## The level as Godot's editor shows it. It is an internal node with no owner, so nothing under it is saved or copied.
## Once all is loaded it leaves the view alone, since any change to that has the editor draw again.

## Emitted when an export has changed the level's files.
signal outdated

const Cameras := preload("cameras.gd")
const Collision := preload("../scenery/collision.gd")
const Markers := preload("../markers.gd")
const Pins := preload("pins.gd")
const Scenes := preload("../scenes/scenes.gd")
const View := preload("../view.gd")
const WorldFires := preload("../world_fires.gd")
## The interval at which it looks for a new export.
const POLL_S := 0.5
## Streaming takes up to this many steps in a frame, and this share of its time, since the editor's frames may be slow.
const MAX_STEPS := 32
const STREAMING_SHARE := 0.25
## The view is updated for this many steps after it last had work, since it does not look for more in every step.
const WAKE_STEPS := 10
## This many of the selected nodes have collision under them, wherever they are.
const MAX_SELECTED := 64

var cameras: Cameras

var _fires: WorldFires
var _view: View
var _scenes: Scenes
var _collision: Collision
## Takes the camera's position and the frame's time.
var _advance_view: Callable
## The parent of the level's nodes that must not run. It is never in the tree.
var _dormant := Node.new()
var _index_path: String
var _index_checksum: String
var _eye := Vector3.INF
var _awake_steps := WAKE_STEPS
var _since_poll_s := 0.0
## What has been added to the visibility ranges, and whether nodes may have come since.
var _setback_m := 0.0
var _has_streamed := false


## It shows those of the level's `parts` that it knows, and keeps the rest out of the tree.
func _init(fires: WorldFires, index_path: String, parts: Array[Node], advance_view: Callable) -> void:
	name = &"Preview"
	process_priority = 1  # after the editor has set its cameras up
	cameras = Cameras.new(fires.islands)
	_fires = fires
	_advance_view = advance_view
	_index_path = index_path
	_index_checksum = FileAccess.get_md5(index_path)
	for part in parts:
		_adopt(part)
	_scenes.child_entered_tree.connect(_lock)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_wake)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_wake)


func _process(delta: float) -> void:
	cameras.update()
	var deadline_us := Time.get_ticks_usec() + 1e6 * STREAMING_SHARE * delta
	for step in MAX_STEPS:
		_stream(delta if step == 0 else 0.0)
		if is_settled() or Time.get_ticks_usec() > deadline_us:
			break
	_set_ranges_back()
	_load_collision_under_selection()
	_since_poll_s += delta
	if _since_poll_s > POLL_S:
		_since_poll_s = 0.0
		if FileAccess.get_md5(_index_path) not in ["", _index_checksum]:
			outdated.emit()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_dormant.free()


## Returns whether all that is round the camera has come.
func is_settled() -> bool:
	return _awake_steps == 0 and cameras.eye() == _eye and _collision.is_settled()


func _adopt(part: Node) -> void:
	if part is View:
		_view = part
	elif part is Scenes:
		_scenes = part
	elif part is Collision:
		_collision = part
	elif part is Markers:
		Pins.add_to(part)
	else:
		_dormant.add_child(part)
		return
	add_child(part)


func _stream(delta: float) -> void:
	var eye := cameras.eye()
	_scenes.advance(PackedVector3Array([eye]))
	if eye != _eye or not _is_drawn():
		_eye = eye
		_wake()
	if _awake_steps > 0:
		_awake_steps -= 1
		_has_streamed = true
		_advance_view.call(eye, delta)
	_collision.advance(PackedVector3Array([eye, cameras.pointed_at(_view.scenery.island)]))


## Godot measures visibility ranges from the camera, so an orthogonal one would be too far off to see any object.
func _set_ranges_back() -> void:
	if cameras.setback_m() != _setback_m or _setback_m and _has_streamed:
		_setback_m = cameras.setback_m()
		for node: GeometryInstance3D in find_children("", "GeometryInstance3D", true, false):
			var more_m: float = _setback_m - node.get_meta(&"setback_m", 0.0)
			if more_m:
				node.set_meta(&"setback_m", _setback_m)
				node.visibility_range_begin += more_m if node.visibility_range_begin else 0.0
				node.visibility_range_end += more_m if node.visibility_range_end else 0.0
	_has_streamed = false


func _is_drawn() -> bool:
	return _view.scenery != null and _view.scenery.is_settled() and _scenes.is_settled()


func _wake() -> void:
	_awake_steps = WAKE_STEPS


## A click must not select an instance of the game's scenes, since no change to it would be kept.
func _lock(instance: Node) -> void:
	instance.set_meta(&"_edit_lock_", true)


func _load_collision_under_selection() -> void:
	for node: Node in EditorInterface.get_selection().get_top_selected_nodes().slice(0, MAX_SELECTED):
		if node is Node3D and node.is_inside_tree():
			var place: Vector3 = node.global_position
			var number := _fires.island_at(place.x, place.z)
			if number != WorldFires.NONE:
				_collision.load_at(number, place.x, place.z)
