extends RefCounted
## The game's queries of the land at a world position: its holes, rivers and lakes.

const Island := preload("data/island.gd")
const WorldFires := preload("world_fires.gd")

var _fires: WorldFires


func _init(fires: WorldFires) -> void:
	_fires = fires


## Returns whether the ground has a hole at a position.
func is_hole(x: float, z: float) -> bool:
	var island := _island_at(x, z)
	return island and island.is_hole(island.nearest_sample(z - island.north), island.nearest_sample(x - island.west))


## Returns the height of the surface of a river or a lake; -INF where there is none, as on dry land and at sea.
func water_height_at(x: float, z: float) -> float:
	var island := _island_at(x, z)
	if not island or is_hole(x, z):
		return -INF
	var place := Vector2(x - island.west, z - island.north)
	var sample := (place / island.spacing_m).clamp(Vector2.ZERO, Vector2(island.columns - 1, island.rows - 1))
	var first := Vector2i(sample)
	var region := island.region_at(first.y, first.x)
	if region.water.is_empty():
		return -INF
	var share := sample - Vector2(first)
	var north := lerpf(region.water_level(first.y, first.x), region.water_level(first.y, first.x + 1), share.x)
	var south := lerpf(region.water_level(first.y + 1, first.x), region.water_level(first.y + 1, first.x + 1), share.x)
	var level_m := lerpf(north, south, share.y)
	return level_m if level_m > maxf(island.height_at(place.x, place.y), 0.0) else -INF


func _island_at(x: float, z: float) -> Island:
	var number := _fires.island_at(x, z)
	return null if number == WorldFires.NONE else _fires.islands[number]
