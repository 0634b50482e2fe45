extends RefCounted
## Something that gives off flames, smoke and heat: a burning object, or a sample of the ground front. Positions are
## relative to the island's origin.

enum Kind { OBJECT, GROUND, PLANT }

const Shape := preload("../data/shape.gd")
## An object's id is its index, and a sample's is its own index past this.
const FIRST_SAMPLE := 1 << 20
## A plant is burnt away at a height once the flames have climbed this far past it, as in plant.gdshader.
const FLAME_DEPTH_M := 7.0
const DEPTH_PER_METRE := 1.2
## A burning crown's radius, as a share of its plant's height.
const CROWN_SHARE := 0.2

var id: int
var shape: Shape
var ground_m: float
var caught_s: float
var vented_s := -INF
var spent_s: float
var out_s: float
var starved := 0.0
var grow_s: float
var die_s: float
## It sinks to a heap between these times.
var fell_s := INF
var down_s := INF
var heap_m := 0.0
var arrival_s: float
var plant_m := 0.0
var climb_m_s := 0.0
var flame_m: float
## The chance of each volume of smoke, at full intensity.
var smoke: float
## Its rank from 0 to 1. When there are too many sources, the lowest are kept.
var score := 0.0

# What `update_flame_extent` found.
var kind := Kind.OBJECT
var bottom_m := 0.0
var top_m := 0.0
var flames_now_m := 0.0


## Returns its intensity at a time, from 0 to 1.
func intensity(time_s: float) -> float:
	if time_s <= caught_s or time_s >= out_s:
		return 0.0
	var grown_s := minf(time_s, spent_s)
	var air := starved + maxf(grown_s - vented_s, 0.0) / grow_s
	return minf(minf((grown_s - caught_s) / grow_s, air), 1.0) * (1.0 - (time_s - grown_s) / die_s)


## Works out which part of it is alight at a time, and sets `kind`, `bottom_m`, `top_m` and `flames_now_m`.
func update_flame_extent(time_s: float) -> void:
	if id < FIRST_SAMPLE:
		var fallen := 0.0 if time_s <= fell_s else 1.0 if time_s >= down_s else (time_s - fell_s) / (down_s - fell_s)
		bottom_m = shape.bottom * (1.0 - fallen * fallen)
		top_m = lerpf(shape.top, heap_m, fallen * fallen)
		flames_now_m = flame_m * (1.0 - 0.3 * fallen)
		return
	var climbed_m := climb_m_s * (time_s - arrival_s)
	var burnt_m := maxf(climbed_m - FLAME_DEPTH_M, 0.0) / (1.0 + DEPTH_PER_METRE)
	kind = Kind.PLANT if burnt_m < plant_m else Kind.GROUND
	bottom_m = burnt_m if burnt_m < plant_m else 0.0
	top_m = minf(climbed_m, plant_m) if burnt_m < plant_m else 0.0
	flames_now_m = maxf(flame_m, 0.5 * (top_m - bottom_m))


## Returns half the size of the box that is alight, along its shape's own axes.
func flame_half_size() -> Vector3:
	var radius_m := CROWN_SHARE * plant_m + 0.3 * shape.radius if kind == Kind.PLANT else shape.radius
	return Vector3(shape.half_x + radius_m, (top_m - bottom_m) / 2.0, shape.half_z + radius_m)


## Returns the distance from a position to the part that is alight.
func distance_to(place: Vector3) -> float:
	var above_m := place.y - ground_m
	return Vector2(shape.gap_to_point(place.x, place.z), maxf(maxf(bottom_m - above_m, above_m - top_m), 0.0)).length()


## Returns its heat at a position, from 0 to 1. That falls linearly from the flames to `reach_m`.
func heat_at(place: Vector3, reach_m: float, time_s: float) -> float:
	var across_m := shape.gap_to_point(place.x, place.z)
	if across_m >= reach_m:
		return 0.0
	update_flame_extent(time_s)
	var above_m := place.y - ground_m
	var rise_m := Shape.gap_in_height(0.0 if plant_m else bottom_m, top_m + flames_now_m, above_m, above_m)
	return intensity(time_s) * maxf(1.0 - Shape.length(across_m, rise_m) / reach_m, 0.0)
