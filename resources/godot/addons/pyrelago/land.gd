extends RefCounted
## The game's queries of the land at a world position: its holes, rivers and lakes.

const Island := preload("data/island.gd")
const Region := preload("data/region.gd")
const WorldFires := preload("world_fires.gd")

var _fires: WorldFires


func _init(fires: WorldFires) -> void:
	_fires = fires


## Returns whether the ground has a hole at a position.
func is_hole(x: float, z: float) -> bool:
	var island := _island_at(x, z)
	return island and _interpolate(island, x, z, _hole_at) > Region.HOLE_EDGE


## Returns the height of the surface of a river or a lake; -INF where there is none, as on dry land and at sea.
func water_height_at(x: float, z: float) -> float:
	var island := _island_at(x, z)
	var level_m := _interpolate(island, x, z, _water_level_at) if island else 0.0
	if level_m <= 0.0 or level_m <= island.height_at(x - island.west, z - island.north) or is_hole(x, z):
		return -INF
	return level_m


func _island_at(x: float, z: float) -> Island:
	var number := _fires.island_at(x, z)
	return null if number == WorldFires.NONE else _fires.islands[number]


## Returns a value that is bilinear between the samples, given a function of a region, a row and a column.
static func _interpolate(island: Island, x: float, z: float, value_at: Callable) -> float:
	var down := clampf((z - island.north) / island.spacing_m, 0.0, island.rows - 1)
	var across := clampf((x - island.west) / island.spacing_m, 0.0, island.columns - 1)
	var row := int(down)
	var column := int(across)
	var region := island.region_at(row, column)
	var north := lerpf(value_at.call(region, row, column), value_at.call(region, row, column + 1), across - column)
	var south := lerpf(
		value_at.call(region, row + 1, column), value_at.call(region, row + 1, column + 1), across - column
	)
	return lerpf(north, south, down - row)


static func _hole_at(region: Region, row: int, column: int) -> float:
	return region.holes[region.index(row, column)] if region.holes else 0


static func _water_level_at(region: Region, row: int, column: int) -> float:
	return region.water_level(row, column) if region.water else 0.0
