extends RefCounted
## Smoke that gathers indoors: one volume for each room, which fills it until part of its shell comes down.

const Burn := preload("../data/burn.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")

var _burn: Burn
var _settings: Settings
var _rooms: Dictionary[int, Room] = {}


## The smoke of one room.
class Room:
	## The transform from the island into a space where the room is a unit ball.
	var inward: Transform3D
	var middle: Vector3
	var widest_m: float
	var from_s := INF
	var fell_s := INF
	## When each object that burns in the room, or is its shell, goes out.
	var out_s: Dictionary[int, float] = {}


func _init(burn: Burn, settings: Settings) -> void:
	_burn = burn
	_settings = settings
	burn.times_changed.connect(_on_times_changed)


## Returns the share of light that the rooms' smoke lets along a line. Only rooms near a viewer count.
func transmittance(from: Vector3, to: Vector3, viewers: PackedVector3Array, time_s: float) -> float:
	var clear := 1.0
	for room: Room in _rooms.values():
		var gap := Geometry3D.get_closest_point_to_segment(Vector3.ZERO, room.inward * from, room.inward * to).length()
		if gap < 1.0 and room.from_s < time_s and _is_near(room, viewers):
			var to_s := minf(room.fell_s, room.out_s.values().max())
			var filled := clampf((minf(to_s, time_s) - room.from_s) / _settings.smoke_fill_s, 0.0, 1.0)
			clear *= (
				1.0
				- (
					filled
					* clampf(1.0 - (time_s - to_s) / _settings.smoke_fill_s, 0.0, 1.0)
					* smoothstep(0.0, 1.0, 1.0 - gap)
				)
			)
	return clear


func _is_near(room: Room, viewers: PackedVector3Array) -> bool:
	for viewer in viewers:
		if viewer.distance_to(room.middle) - room.widest_m < _settings.middle_m:
			return true
	return false


func _on_times_changed(index: int) -> void:
	var objects := _burn.objects
	var enclosed := objects.shells.slice(objects.shell_starts[index], objects.shell_starts[index + 1])
	for number in enclosed + PackedInt32Array([int(_burn.room[index])]):
		if number >= 0 and not objects.room_open[number]:
			var room := _room(number)
			room.fell_s = minf(room.fell_s, _burn.fell_s[index] if number in enclosed else INF)
			if _burn.caught_s[index] < INF:
				room.from_s = minf(room.from_s, _burn.caught_s[index])
				room.out_s[index] = _burn.out_s[index]


func _room(number: int) -> Room:
	if not _rooms.has(number):
		var shape := Shape.from_array(_burn.objects.room_shapes, number)
		var room := Room.new()
		var halves := Vector3(shape.half_x, (shape.top - shape.bottom) / 2.0, shape.half_z)
		var turned := Basis(Vector3.UP, -atan2(shape.sine, shape.cosine))
		room.middle = Vector3(shape.x, _burn.objects.room_ground_m[number] + shape.bottom + halves.y, shape.z)
		room.widest_m = maxf(halves.x, halves.z)
		room.inward = Transform3D(turned * Basis.from_scale(halves), room.middle).affine_inverse()
		_rooms[number] = room
	return _rooms[number]
