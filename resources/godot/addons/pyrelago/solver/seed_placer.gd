extends RefCounted
## Lights the objects and the ground that a seed reaches.

const Burn := preload("../data/burn.gd")
const BurningObjects := preload("burning_objects.gd")
const GroundFront := preload("ground_front.gd")
const Rolls := preload("rolls.gd")
const Seeds := preload("seeds.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")

var _burn: Burn
var _front: GroundFront
var _burning_objects: BurningObjects
var _tick: Tick


func _init(burn: Burn, front: GroundFront, burning_objects: BurningObjects, tick: Tick) -> void:
	_burn = burn
	_front = front
	_burning_objects = burning_objects
	_tick = tick


## Lights what a seed reaches. An ember that lands on an object does not light the ground.
func place_seed(fire_seed: Seeds.Seed) -> void:
	var intercepted := fire_seed.objects_m >= 0.0 and _light_objects(fire_seed)
	if fire_seed.ground_m >= 0.0 and not intercepted:
		_light_ground(fire_seed)


## Lights the objects in a seed's reach: for an ember the highest under it, and for a bare point the nearest. Returns
## whether an ember landed on one.
func _light_objects(fire_seed: Seeds.Seed) -> bool:
	var shape := fire_seed.shape
	var objects := _burn.objects
	var is_ember := fire_seed.kind == Seeds.Kind.EMBER
	var only_one := fire_seed.is_bare_point()
	var chosen := BurningObjects.NONE
	var best := INF
	var wide_m := shape.half_width(1.0, 0.0) + shape.radius + fire_seed.objects_m
	var deep_m := shape.half_width(0.0, 1.0) + shape.radius + fire_seed.objects_m
	var seen: Dictionary[int, bool] = {}
	for other in objects.near(shape.x, shape.z, wide_m, deep_m):
		if seen.has(other) or not (only_one or fire_seed.time_s < _burn.caught_s[other]):
			continue
		seen[other] = true
		var high := _burning_objects.top_of(other)
		var floor_m := objects.ground_m[other]
		var step_m := 0.0 if fire_seed.kind == Seeds.Kind.MATCH else floor_m - fire_seed.floor_m  # a match lies on the ground
		var rise := maxf(floor_m - fire_seed.highest_m, 0.0)
		if not is_ember:
			rise = Shape.gap_in_height(
				shape.bottom, shape.top, _burning_objects.bottom_of(other) + step_m, high + step_m
			)
		var distance_m := Shape.length(shape.gap_to(objects.shape(other)), rise)
		var rank := -(floor_m + high) if is_ember else distance_m
		if distance_m > fire_seed.objects_m + Shape.CONTACT_M:
			continue
		if not only_one:
			_burning_objects.ignite_object(other, fire_seed.time_s, fire_seed.root)
		elif rank < best - Shape.CONTACT_M:
			chosen = other
			best = rank
	if chosen == BurningObjects.NONE:
		return false
	var landing_roll := _tick.rolls.roll(objects.keys[chosen], Rolls.LANDING, _tick.number)
	if not is_ember or landing_roll < _tick.settings.ember_catch * objects.flammability[chosen]:
		_burning_objects.ignite_object(chosen, fire_seed.time_s, fire_seed.root)
	return is_ember


## Lights the samples within `ground_m` of a seed's shape, and the one nearest to its middle that no wall hides.
func _light_ground(fire_seed: Seeds.Seed) -> void:
	var shape := fire_seed.shape
	var island := _burn.island
	var wide_m := shape.half_width(1.0, 0.0) + shape.radius + fire_seed.ground_m
	var deep_m := shape.half_width(0.0, 1.0) + shape.radius + fire_seed.ground_m
	var middle := Vector2i(island.nearest_sample(shape.x), island.nearest_sample(shape.z))
	var left := maxi(island.nearest_sample(shape.x - wide_m), 0)
	var right := mini(island.nearest_sample(shape.x + wide_m) + 1, island.columns)
	for row in range(
		maxi(island.nearest_sample(shape.z - deep_m), 0), mini(island.nearest_sample(shape.z + deep_m) + 1, island.rows)
	):
		for column in range(left, right):
			var is_middle := Vector2i(column, row) == middle
			if not _reaches(fire_seed, row, column, is_middle):
				continue
			if not _is_hidden(fire_seed, row, column):
				_light_sample(fire_seed, row, column)
			elif is_middle:
				_light_nearest_visible_sample(fire_seed)


func _reaches(fire_seed: Seeds.Seed, row: int, column: int, is_middle: bool) -> bool:
	var island := _burn.island
	var across_m := (
		0.0 if is_middle else fire_seed.shape.gap_to_point(column * island.spacing_m, row * island.spacing_m)
	)
	if across_m > fire_seed.ground_m:
		return false
	var height_m := island.sample_height(row, column)
	height_m = island.nearest_height_in_cell(height_m, fire_seed.floor_m) if is_middle else height_m
	var rise_m := Shape.gap_in_height(fire_seed.lowest_m, fire_seed.highest_m, height_m, height_m)
	return Shape.length(across_m, rise_m) <= fire_seed.ground_m


## Returns whether a wall keeps a seed from a sample. Blasts, debris, lines and areas pass over walls.
func _is_hidden(fire_seed: Seeds.Seed, row: int, column: int) -> bool:
	return (
		(fire_seed.is_bare_point() or fire_seed.kind == Seeds.Kind.TOUCH)
		and _front.walls.is_behind_wall(fire_seed.shape, row, column)
	)


## Of the four samples round a seed's middle, lights the nearest that no wall hides.
func _light_nearest_visible_sample(fire_seed: Seeds.Seed) -> void:
	var island := _burn.island
	var down := fire_seed.shape.z / island.spacing_m
	var across := fire_seed.shape.x / island.spacing_m
	var chosen := Vector2i.ZERO
	var least := INF
	for row in range(maxi(floori(down), 0), mini(floori(down) + 2, island.rows)):
		for column in range(maxi(floori(across), 0), mini(floori(across) + 2, island.columns)):
			if Shape.length(column - across, row - down) < least and not _is_hidden(fire_seed, row, column):
				chosen = Vector2i(column, row)
				least = Shape.length(column - across, row - down)
	if least < INF:
		_light_sample(fire_seed, chosen.y, chosen.x)


func _light_sample(fire_seed: Seeds.Seed, row: int, column: int) -> void:
	if _front.ellipses.calm_m_s(row, column):
		_front.light(row, column, fire_seed.time_s, fire_seed.number)
