extends RefCounted
## Putting a seed's fire in place, on objects and on the ground.

const Burn := preload("../data/burn.gd")
const Front := preload("front.gd")
const Rolls := preload("rolls.gd")
const Seeds := preload("seeds.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
const Town := preload("town.gd")

var _burn: Burn
var _front: Front
var _town: Town
var _tick: Tick


func _init(burn: Burn, front: Front, town: Town, tick: Tick) -> void:
	_burn = burn
	_front = front
	_town = town
	_tick = tick


func sow(sown: Seeds.Seed) -> void:
	var intercepted := sown.objects_m >= 0.0 and _light_objects(sown)
	if sown.ground_m >= 0.0 and not intercepted:
		_light_ground(sown)


## An ember takes the highest object under it, and a bare point the nearest. Returns whether an ember was caught.
func _light_objects(sown: Seeds.Seed) -> bool:
	var shape := sown.shape
	var objects := _burn.objects
	var is_ember := sown.kind == Seeds.Kind.EMBER
	var only_one := sown.is_bare_point()
	var chosen := Town.NONE
	var best := INF
	var wide_m := shape.half_width(1.0, 0.0) + shape.radius + sown.objects_m
	var deep_m := shape.half_width(0.0, 1.0) + shape.radius + sown.objects_m
	var seen: Dictionary[int, bool] = {}
	for other in objects.near(shape.x, shape.z, wide_m, deep_m):
		if seen.has(other) or not (only_one or sown.time_s < _burn.caught_s[other]):
			continue
		seen[other] = true
		var high := _town.top_of(other)
		var floor_m := objects.ground_m[other]
		var step_m := 0.0 if sown.kind == Seeds.Kind.MATCH else floor_m - sown.floor_m  # a match lies on the ground
		var rise := maxf(floor_m - sown.highest_m, 0.0)
		if not is_ember:
			rise = Shape.gap_in_height(shape.bottom, shape.top, _town.bottom_of(other) + step_m, high + step_m)
		var distance_m := Shape.length(shape.gap_to(objects.shape(other)), rise)
		var rank := -(floor_m + high) if is_ember else distance_m
		if distance_m <= sown.objects_m and not only_one:
			_town.catch_fire(other, sown.time_s, sown.root)
		elif distance_m <= sown.objects_m and rank < best:
			chosen = other
			best = rank
	if chosen == Town.NONE:
		return false
	var luck := _tick.rolls.roll(objects.keys[chosen], Rolls.LANDING, _tick.number)
	if not is_ember or luck < _tick.settings.ember_catch * objects.flammability[chosen]:
		_town.catch_fire(chosen, sown.time_s, sown.root)
	return is_ember


## The samples within `ground_m` of its shape, and the one nearest to its middle that no wall hides.
func _light_ground(sown: Seeds.Seed) -> void:
	var shape := sown.shape
	var island := _burn.island
	var wide_m := shape.half_width(1.0, 0.0) + shape.radius + sown.ground_m
	var deep_m := shape.half_width(0.0, 1.0) + shape.radius + sown.ground_m
	var middle := Vector2i(island.nearest(shape.x), island.nearest(shape.z))
	var left := maxi(island.nearest(shape.x - wide_m), 0)
	var right := mini(island.nearest(shape.x + wide_m) + 1, island.columns)
	for row in range(
		maxi(island.nearest(shape.z - deep_m), 0), mini(island.nearest(shape.z + deep_m) + 1, island.rows)
	):
		for column in range(left, right):
			var is_middle := Vector2i(column, row) == middle
			if not _reaches(sown, row, column, is_middle):
				continue
			if not _is_hidden(sown, row, column):
				_light_sample(sown, row, column)
			elif is_middle:
				_light_this_side(sown)


func _reaches(sown: Seeds.Seed, row: int, column: int, is_middle: bool) -> bool:
	var island := _burn.island
	var across_m := 0.0 if is_middle else sown.shape.gap_to_place(column * island.spacing_m, row * island.spacing_m)
	if across_m > sown.ground_m:
		return false
	var height_m := island.sample_height(row, column)
	height_m = island.height_toward(height_m, sown.floor_m) if is_middle else height_m
	var rise_m := Shape.gap_in_height(sown.lowest_m, sown.highest_m, height_m, height_m)
	return Shape.length(across_m, rise_m) <= sown.ground_m


## Whether a wall keeps it from a sample. Blasts, debris, lines and areas pass over walls.
func _is_hidden(sown: Seeds.Seed, row: int, column: int) -> bool:
	return (sown.is_bare_point() or sown.kind == Seeds.Kind.TOUCH) and _front.walls.hides(sown.shape, row, column)


## Of the four samples round its middle, the nearest that no wall hides.
func _light_this_side(sown: Seeds.Seed) -> void:
	var island := _burn.island
	var down := sown.shape.z / island.spacing_m
	var across := sown.shape.x / island.spacing_m
	var chosen := Vector2i.ZERO
	var least := INF
	for row in range(maxi(floori(down), 0), mini(floori(down) + 2, island.rows)):
		for column in range(maxi(floori(across), 0), mini(floori(across) + 2, island.columns)):
			if Shape.length(column - across, row - down) < least and not _is_hidden(sown, row, column):
				chosen = Vector2i(column, row)
				least = Shape.length(column - across, row - down)
	if least < INF:
		_light_sample(sown, chosen.y, chosen.x)


func _light_sample(sown: Seeds.Seed, row: int, column: int) -> void:
	if _front.land.calm_m_s(row, column):
		_front.light(row, column, sown.time_s, sown.number)
