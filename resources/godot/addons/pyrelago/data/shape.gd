extends RefCounted
## An upright prism over a turned rectangle that is grown by `radius`: so also a cylinder, a line or a point.
## `x` and `z` are metres from the island's origin, and `bottom` and `top` metres above the ground.

const Shape := preload("shape.gd")

var x := 0.0
var z := 0.0
var cosine := 1.0
var sine := 0.0
var half_x := 0.0
var half_z := 0.0
var radius := 0.0
var bottom := 0.0
var top := 0.0


static func point(east: float, south: float) -> Shape:
	var shape := Shape.new()
	shape.x = east
	shape.z = south
	return shape


## From a list of nine numbers for each, in the order above.
static func listed(numbers: PackedFloat64Array, index: int) -> Shape:
	var shape := point(numbers[9 * index], numbers[9 * index + 1])
	shape.cosine = numbers[9 * index + 2]
	shape.sine = numbers[9 * index + 3]
	shape.half_x = numbers[9 * index + 4]
	shape.half_z = numbers[9 * index + 5]
	shape.radius = numbers[9 * index + 6]
	shape.bottom = numbers[9 * index + 7]
	shape.top = numbers[9 * index + 8]
	return shape


## Of an ignition or a drop of water, on an island whose origin is at `west` and `north`.
static func of_spot(spot: Dictionary, west: float, north: float) -> Shape:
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


## A Vector2 has only 32 bits, and the fire must round as the editor does.
static func length(east: float, south: float) -> float:
	return sqrt(east * east + south * south)


static func gap_in_height(low: float, high: float, other_low: float, other_high: float) -> float:
	return maxf(maxf(low - other_high, other_low - high), 0.0)


## Over the map; 0 inside.
func gap_to_place(east: float, south: float) -> float:
	return maxf(_from_rectangle(east, south) - radius, 0.0)


## Over the map. Two rectangles that do not overlap are nearest at a corner of one of them.
func gap_to(other: Shape) -> float:
	if not (_is_parted_from(other) or other._is_parted_from(self)):
		return 0.0
	return maxf(minf(_from_corners(other), other._from_corners(self)) - radius - other.radius, 0.0)


## Whether a step from a place outside it meets it, if it is grown by a margin. A step from inside never does.
func is_entered(from_x: float, from_z: float, east: float, south: float, margin_m: float) -> bool:
	var along := (from_x - x) * cosine + (from_z - z) * sine
	var across := (from_z - z) * cosine - (from_x - x) * sine
	var step_along := east * cosine + south * sine
	var step_across := south * cosine - east * sine
	if radius > 0.0:
		var limit := (radius + margin_m) * (radius + margin_m)
		var share := -(along * step_along + across * step_across) / (east * east + south * south + 1e-12)
		var near_along := along + clampf(share, 0.0, 1.0) * step_along
		var near_across := across + clampf(share, 0.0, 1.0) * step_across
		return near_along * near_along + near_across * near_across <= limit and limit < along * along + across * across
	var wide := half_x + margin_m
	var deep := half_z + margin_m
	if absf(along) <= wide and absf(across) <= deep:
		return false
	return (
		absf(along + step_along / 2.0) <= wide + absf(step_along) / 2.0
		and absf(across + step_across / 2.0) <= deep + absf(step_across) / 2.0
		and absf(along * step_across - across * step_along) <= wide * absf(step_across) + deep * absf(step_along)
	)


## Of its rectangle, along a unit direction.
func half_width(east: float, south: float) -> float:
	return absf(east * cosine + south * sine) * half_x + absf(south * cosine - east * sine) * half_z


func _from_rectangle(east: float, south: float) -> float:
	var along := maxf(absf((east - x) * cosine + (south - z) * sine) - half_x, 0.0)
	var across := maxf(absf((south - z) * cosine - (east - x) * sine) - half_z, 0.0)
	return sqrt(along * along + across * across)


func _is_parted_from(other: Shape) -> bool:
	var east := other.x - x
	var south := other.z - z
	if absf(east * cosine + south * sine) > half_x + other.half_width(cosine, sine):
		return true
	return absf(south * cosine - east * sine) > half_z + other.half_width(-sine, cosine)


func _from_corners(other: Shape) -> float:
	var least := INF
	for along: float in [-half_x, half_x]:
		for across: float in [-half_z, half_z]:
			var east := x + along * cosine - across * sine
			least = minf(least, other._from_rectangle(east, z + along * sine + across * cosine))
	return least
