extends RefCounted
## The cameras of the 3D viewports of Godot's editor. The level follows the one that moved last.

const Island := preload("../data/island.gd")
const VIEWPORTS := 4
## Where a camera that is sent to a place stands, from that place. It is lifted over any hill there.
const STAND_OFF := Vector3(0.0, 35.0, 70.0)
## The far plane is moved out to this, for the far hills and the other islands.
const FAR_M := 16_000.0
## In a scene that has not been opened before, the editor's camera looks at the origin from this far.
const FIRST_DISTANCE_M := 4.0
## Asking where the mouse is costs a call to the window system, so it is not done in every frame.
const POINTING_MS := 100

var _islands: Array[Island]
var _followed := 0
var _poses: Array[Transform3D] = []
## The ray that `_pointed_at` was found for: its origin and its direction.
var _ray: Array[Vector3] = []
var _pointed_at: Vector3
var _next_pointing_ms := 0


func _init(islands: Array[Island]) -> void:
	_islands = islands
	for number in VIEWPORTS:
		_poses.append(_camera(number).global_transform)


## Notes which camera has moved, and moves the far planes out, which the editor puts back at each move. An orthogonal
## camera's is left, since the editor places that camera by it.
func update() -> void:
	for number in range(VIEWPORTS - 1, -1, -1):
		var camera := _camera(number)
		var is_likelier := camera.global_transform != _poses[number] or not is_on_show()
		if is_likelier and _frame(number).is_visible_in_tree():
			_followed = number
			_next_pointing_ms = 0
		_poses[number] = camera.global_transform
		if camera.projection == Camera3D.PROJECTION_PERSPECTIVE and camera.far < FAR_M:
			camera.far = FAR_M


## Returns the camera that the level follows.
func followed() -> Camera3D:
	return _camera(_followed)


## Returns the place to stream the level round.
func eye() -> Vector3:
	return followed().global_position - setback_m() * followed().global_basis.z


## Returns how far the camera is behind the eye. An orthogonal one stands half its depth behind what it looks at.
func setback_m() -> float:
	var camera := followed()
	return (camera.far - camera.near) / 2.0 if camera.projection == Camera3D.PROJECTION_ORTHOGONAL else 0.0


## Returns roughly where an island's ground is under the mouse, or else in the middle of the view. If it is not there,
## it returns the eye.
func pointed_at(island: Island) -> Vector3:
	if Time.get_ticks_msec() < _next_pointing_ms:
		return _pointed_at
	_next_pointing_ms = Time.get_ticks_msec() + POINTING_MS
	var camera := followed()
	var size := camera.get_viewport().get_visible_rect().size
	var pixel := size / 2.0
	for number in VIEWPORTS:
		var frame := _frame(number)
		var share := frame.get_local_mouse_position() / frame.size if frame.is_visible_in_tree() else Vector2.INF
		if Rect2(0.0, 0.0, 1.0, 1.0).has_point(share):
			camera = _camera(number)
			pixel = share * camera.get_viewport().get_visible_rect().size
	var ray: Array[Vector3] = [camera.project_ray_origin(pixel), camera.project_ray_normal(pixel)]
	if ray != _ray:
		_ray = ray
		_pointed_at = _ground_along(island, ray[0], ray[1], camera.far)
	return _pointed_at


## Sends the camera to an island, to look at its first marker of the kind `spawn`, or else at its landing place.
func go_to(island: Island) -> void:
	var target: Vector3 = island.outline.landing
	var spawns := island.markers.filter(func(marker: Dictionary) -> bool: return marker.metadata.kind == "spawn")
	if spawns:
		target = island.origin() + spawns[0].position
	var place := target + STAND_OFF
	place.z = minf(place.z, island.north + (island.rows - 1) * island.spacing_m)  # or another island may be shown
	place.y = maxf(place.y, island.height_at(place.x - island.west, place.z - island.north) + STAND_OFF.y)
	var basis := Basis.looking_at(target + Vector3.FORWARD - place)
	followed().global_transform = Transform3D(basis, (target if setback_m() else place) + setback_m() * basis.z)


## Returns whether the 3D view is on show. While it is not, the editor undoes any move of its cameras.
func is_on_show() -> bool:
	return _frame(_followed).is_visible_in_tree()


## Returns whether the camera is where the editor first puts it, which is seldom near any land.
func is_at_start() -> bool:
	var camera := _camera(0)
	return camera.global_position.is_equal_approx(FIRST_DISTANCE_M * camera.global_basis.z)


func _ground_along(island: Island, from: Vector3, direction: Vector3, reach_m: float) -> Vector3:
	var map := island.overview
	for step in int(minf(reach_m, FAR_M) / map.spacing_m):
		var place := from + step * map.spacing_m * direction
		var row := roundi((place.z - island.north) / map.spacing_m)
		var column := roundi((place.x - island.west) / map.spacing_m)
		var is_over_map := row >= 0 and row < map.rows and column >= 0 and column < map.columns
		if is_over_map and place.y <= map.height[row * map.columns + column]:
			return place
	return eye()


static func _camera(number: int) -> Camera3D:
	return EditorInterface.get_editor_viewport_3d(number).get_camera_3d()


static func _frame(number: int) -> Control:
	return EditorInterface.get_editor_viewport_3d(number).get_parent()
