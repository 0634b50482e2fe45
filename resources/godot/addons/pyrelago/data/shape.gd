extends RefCounted
## The collision shape of an object or an ignition: an upright prism over a rotated rectangle that is grown by `radius`.
## So it can also be a cylinder, a line or a point. `x` and `z` are metres from the island's origin, and `bottom` and
## `top` metres above the ground.

const Shape := preload("shape.gd")
## Lengths that differ by less than this are equal, so that rounding does not decide whether two parts touch.
const CONTACT_M := 1e-4

var x := 0.0
var z := 0.0
var cosine := 1.0
var sine := 0.0
var half_x := 0.0
var half_z := 0.0
var radius := 0.0
var bottom := 0.0
var top := 0.0


## Returns a shape that is one point on the ground.
static func point(east: float, south: float) -> Shape:
	var shape := Shape.new()
	shape.x = east
	shape.z = south
	return shape


## Returns a shape from an array that has nine numbers for each, in the order of the variables above.
static func from_array(numbers: PackedFloat64Array, index: int) -> Shape:
	var shape := point(numbers[9 * index], numbers[9 * index + 1])
	shape.cosine = numbers[9 * index + 2]
	shape.sine = numbers[9 * index + 3]
	shape.half_x = numbers[9 * index + 4]
	shape.half_z = numbers[9 * index + 5]
	shape.radius = numbers[9 * index + 6]
	shape.bottom = numbers[9 * index + 7]
	shape.top = numbers[9 * index + 8]
	return shape


## Returns its nine numbers, for `from_array`.
func to_array() -> PackedFloat64Array:
	return [x, z, cosine, sine, half_x, half_z, radius, bottom, top]


## Returns the shape of an ignition or of water, on an island whose origin is at `west` and `north`.
static func from_spot(spot: Dictionary, west: float, north: float) -> Shape:
	var east: float = spot.to[0] - spot.x if spot.get("to") else 0.0
	var south: float = spot.to[1] - spot.z if spot.get("to") else 0.0
	var shape := point(spot.x + east / 2.0 - west, spot.z + south / 2.0 - north)
	shape.half_x = length(east, south) / 2.0
	if shape.half_x:
		shape.cosine = east / (2.0 * shape.half_x)
		shape.sine = south / (2.0 * shape.half_x)
	shape.radius = spot.radius_m
	shape.bottom = spot.get("height_m", 0.0)
	shape.top = shape.bottom
	return shape


## Returns a vector's length in 64 bits. A Vector2 has only 32, and the fire must round as the editor does.
static func length(east: float, south: float) -> float:
	return sqrt(east * east + south * south)


## Returns the gap between two ranges of height; 0 if they overlap.
static func gap_in_height(low: float, high: float, other_low: float, other_high: float) -> float:
	return maxf(maxf(low - other_high, other_low - high), 0.0)


## Returns the horizontal distance to a point; 0 inside.
func gap_to_point(east: float, south: float) -> float:
	return maxf(_distance_to_rectangle(east, south) - radius, 0.0)


## Returns the horizontal distance to another shape. Rectangles that do not overlap are nearest at a corner of one.
func gap_to(other: Shape) -> float:
	if not (_has_separating_axis(other) or other._has_separating_axis(self)):
		return 0.0
	return maxf(minf(_corner_distance(other), other._corner_distance(self)) - radius - other.radius, 0.0)


## Returns whether a point lies in the shape, grown by a margin.
func contains(place: PackedFloat64Array, margin_m: float) -> bool:
	var along := (place[0] - x) * cosine + (place[1] - z) * sine
	var across := (place[1] - z) * cosine - (place[0] - x) * sine
	var beyond_x := absf(along) - half_x
	var beyond_z := absf(across) - half_z
	if radius > 0.0:
		return length(maxf(beyond_x, 0.0), maxf(beyond_z, 0.0)) <= radius + (margin_m + CONTACT_M)
	return maxf(beyond_x, beyond_z) <= margin_m + CONTACT_M


## Returns whether a step enters the shape, grown by a margin. A step that starts inside never does. A shape with a
## radius is two crossed boxes, with a disc at each corner.
func is_entered_by(start: PackedFloat64Array, end: PackedFloat64Array, margin_m: float) -> bool:
	if contains(start, margin_m):
		return false
	var along := (start[0] - x) * cosine + (start[1] - z) * sine
	var across := (start[1] - z) * cosine - (start[0] - x) * sine
	var step_along := (end[0] - start[0]) * cosine + (end[1] - start[1]) * sine
	var step_across := (end[1] - start[1]) * cosine - (end[0] - start[0]) * sine
	var reach_m := radius + (margin_m + CONTACT_M)
	if radius == 0.0:
		return _step_meets_box(along, across, step_along, step_across, half_x + reach_m, half_z + reach_m)
	for corner_x: float in [-half_x, half_x]:
		for corner_z: float in [-half_z, half_z]:
			if _step_meets_disc(along - corner_x, across - corner_z, step_along, step_across, reach_m):
				return true
	return (
		_step_meets_box(along, across, step_along, step_across, half_x + reach_m, half_z)
		or _step_meets_box(along, across, step_along, step_across, half_x, half_z + reach_m)
	)


## Returns the x and z to which a point inside the shape must move to lie a margin outside it.
func push_out(place: PackedFloat64Array, margin_m: float) -> PackedFloat64Array:
	var along := (place[0] - x) * cosine + (place[1] - z) * sine
	var across := (place[1] - z) * cosine - (place[0] - x) * sine
	var reach_m := radius + margin_m
	var core_along := clampf(along, -half_x, half_x)
	var core_across := clampf(across, -half_z, half_z)
	var from_core_m := length(along - core_along, across - core_across)
	if radius > 0.0 and from_core_m > 0.0:
		var scale := reach_m / (from_core_m + 1e-12)
		along = core_along + (along - core_along) * scale
		across = core_across + (across - core_across) * scale
	elif half_x - absf(along) < half_z - absf(across):
		along = (half_x + reach_m) * (-1.0 if along < 0.0 else 1.0)
	else:
		across = (half_z + reach_m) * (-1.0 if across < 0.0 else 1.0)
	return [x + along * cosine - across * sine, z + along * sine + across * cosine]


## Returns the x and z of a corner of the rectangle, grown by a margin. The numbers go round it, and wrap.
func corner(number: int, margin_m: float) -> PackedFloat64Array:
	var along := (half_x + margin_m) * (1.0 if (number + 1) & 2 else -1.0)
	var across := (half_z + margin_m) * (1.0 if number & 2 else -1.0)
	return [x + along * cosine - across * sine, z + along * sine + across * cosine]


## Returns the x and z of the point on or in the shape that is nearest to a position.
func nearest_point(east: float, south: float) -> PackedFloat64Array:
	var along := clampf((east - x) * cosine + (south - z) * sine, -half_x, half_x)
	var across := clampf((south - z) * cosine - (east - x) * sine, -half_z, half_z)
	var core_x := x + along * cosine - across * sine
	var core_z := z + along * sine + across * cosine
	var share := minf(radius / (length(east - core_x, south - core_z) + 1e-12), 1.0)
	return [core_x + (east - core_x) * share, core_z + (south - core_z) * share]


## Returns half the rectangle's width along a unit direction.
func half_width(east: float, south: float) -> float:
	return absf(east * cosine + south * sine) * half_x + absf(south * cosine - east * sine) * half_z


## Returns whether a step meets a box round the origin, by the separating axis test.
static func _step_meets_box(from_x: float, from_z: float, dx: float, dz: float, wide: float, deep: float) -> bool:
	return (
		absf(from_x + dx / 2.0) <= wide + absf(dx) / 2.0
		and absf(from_z + dz / 2.0) <= deep + absf(dz) / 2.0
		and absf(from_x * dz - from_z * dx) <= wide * absf(dz) + deep * absf(dx)
	)


## Returns whether a step meets a disc round the origin.
static func _step_meets_disc(from_x: float, from_z: float, dx: float, dz: float, reach_m: float) -> bool:
	var share := clampf(-(from_x * dx + from_z * dz) / (dx * dx + dz * dz + 1e-12), 0.0, 1.0)
	return length(from_x + share * dx, from_z + share * dz) <= reach_m


func _distance_to_rectangle(east: float, south: float) -> float:
	var along := maxf(absf((east - x) * cosine + (south - z) * sine) - half_x, 0.0)
	var across := maxf(absf((south - z) * cosine - (east - x) * sine) - half_z, 0.0)
	return sqrt(along * along + across * across)


func _has_separating_axis(other: Shape) -> bool:
	var east := other.x - x
	var south := other.z - z
	if absf(east * cosine + south * sine) > half_x + other.half_width(cosine, sine):
		return true
	return absf(south * cosine - east * sine) > half_z + other.half_width(-sine, cosine)


func _corner_distance(other: Shape) -> float:
	var least := INF
	for along: float in [-half_x, half_x]:
		for across: float in [-half_z, half_z]:
			var east := x + along * cosine - across * sine
			least = minf(least, other._distance_to_rectangle(east, z + along * sine + across * cosine))
	return least
