extends RefCounted
## The add-on's side of the golden vectors: a function for each rule, which takes one case of tests/data/golden.
## tests/fire/golden/python_rules.py has the same functions for the Python. Each world is exported to res://worlds.

const Burn := preload("res://addons/pyrelago/data/burn.gd")
const CellEllipses := preload("res://addons/pyrelago/solver/cell_ellipses.gd")
const FireDirector := preload("res://addons/pyrelago/flames/director.gd")
const FireSource := preload("res://addons/pyrelago/hazards/fire_source.gd")
const Island := preload("res://addons/pyrelago/data/island.gd")
const Level := preload("res://addons/pyrelago/level.gd")
const Rolls := preload("res://addons/pyrelago/solver/rolls.gd")
const Seeds := preload("res://addons/pyrelago/solver/seeds.gd")
const Settings := preload("res://addons/pyrelago/data/settings.gd")
const Shape := preload("res://addons/pyrelago/data/shape.gd")
const Tick := preload("res://addons/pyrelago/solver/tick.gd")
const Walls := preload("res://addons/pyrelago/solver/walls.gd")
const Weather := preload("res://addons/pyrelago/solver/weather.gd")
## A world that has the default settings.
const DEFAULT_WORLD := "meadow"
## Every fire is out by this time.
const END_S := 1e5
## Enough frames for the director to look at every fire several times.
const SETTLING_FRAMES := 120

var _root: Node
var _settings: Settings
var _level: Level


func _init(root: Node) -> void:
	_root = root
	_settings = _play(DEFAULT_WORLD, 0.0).settings


## Returns the result of each case in a folder's files, by the rule's name.
func evaluate_folder(folder: String) -> Dictionary:
	var results := {}
	for file in DirAccess.get_files_at(folder):
		var rules: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join(file)))
		for rule: String in rules:
			results[rule] = _encode(rules[rule].cases.map(Callable(self, "_" + rule)))
	return results


# rolls.json


func _roll(case: Dictionary) -> float:
	return Rolls.new(case.seed).roll(case.source, case.target, case.tick)


func _smooth_roll(case: Dictionary) -> float:
	return Rolls.new(case.seed).smooth_roll(case.source, case.target, case.at)


# wind.json


func _wind_at(case: Dictionary) -> PackedFloat64Array:
	var scenario := {"seed": case.seed, "gusts": case.gusts, "wind_keys": case["keys"]}.merged(Weather.CALM)
	return Weather.new(_settings, scenario).wind_at(case.time_s)


func _wind_factor(case: Dictionary) -> float:
	return _tick().wind_factor(case.wind, case.offset[0], case.offset[1], case.offset[2])


# ellipse.json


func _spread_ellipse(case: Dictionary) -> Array:
	var island := _island(case.spacing_m)
	island.edit_overview({})
	var wind: Array = case.effective_wind
	var ellipse := CellEllipses.new(island, null, _tick()).spread_ellipse(
		case.calm_m_s, case.wind_response, wind[0], wind[1]
	)
	return [ellipse.x, ellipse.y, ellipse.z]


func _rothermel_ellipse(case: Dictionary) -> Array:
	var island := _island(case.spacing_m)
	island.edit_overview({})
	var gradient := Vector2(case.gradient[0], case.gradient[1])
	var ellipse := CellEllipses.new(island, null, _tick()).rothermel_ellipse(
		case.rothermel, case.calm_m_s, case.wind, gradient
	)
	return [ellipse.x, ellipse.y, ellipse.z]


# catching.json


func _catch_chance(case: Dictionary) -> float:
	return _tick().catch_chance(case.distance_m, case.flammability, case.intensity, case.wind_factor)


## The add-on has this rule twice, for the spread and for the flames. The result is both, if they differ.
func _object_intensity(case: Dictionary) -> Variant:
	var island := _island(2.0)
	island.edit_objects({"ids": PackedStringArray(["object"])})
	var burn := Burn.new(island, _settings)
	var source := FireSource.new()
	for field: String in ["starved", "grow_s", "die_s"]:
		source.set(field, _settings.get(field))
	for field: String in case.times:
		burn.get(field)[0] = _number(case.times[field])
		source.set(field, _number(case.times[field]))
	var results := [burn.intensity(0, case.time_s), source.intensity(case.time_s)]
	return results[0] if results[0] == results[1] else results


func _is_barred(case: Dictionary) -> bool:
	var seeds := Seeds.new(_tick(case.seed))
	var ignition: Dictionary = case.ignition.merged({"time_s": 0.0, "dynamite": false})
	var root := seeds.ignition_seed(ignition, Shape.from_spot(ignition, 0.0, 0.0), 0.0, 2.0).root
	seeds.add_water(Shape.from_spot(case.water, 0.0, 0.0), case.water.time_s)
	return seeds.is_barred(root, case.position[0], case.position[1], case.time_s)


# geometry.json


func _spot_shape(case: Dictionary) -> Array:
	var shape := Shape.from_spot(case.ignition, case.origin[0], case.origin[1])
	var fields := ["x", "z", "cosine", "sine", "half_x", "half_z", "radius", "bottom", "top"]
	return fields.map(shape.get)


func _gap_to_point(case: Dictionary) -> float:
	return _shape(case.shape).gap_to_point(case.point[0], case.point[1])


func _nearest_point(case: Dictionary) -> PackedFloat64Array:
	return _shape(case.shape).nearest_point(case.point[0], case.point[1])


func _gap_between(case: Dictionary) -> float:
	return _shape(case.first).gap_to(_shape(case.second))


func _gap_in_height(case: Dictionary) -> float:
	return Shape.gap_in_height(case.first[0], case.first[1], case.second[0], case.second[1])


func _nearest_sample(case: Dictionary) -> int:
	return _island(case.spacing_m).nearest_sample(case.at_m)


func _nearest_height_in_cell(case: Dictionary) -> float:
	return _island(case.spacing_m).nearest_height_in_cell(case.sample_m, case.other_m)


# walls.json


func _wall_contains(case: Dictionary) -> bool:
	return _shape(case.wall).contains(case.point, Walls.JOINT_M)


func _step_enters_wall(case: Dictionary) -> bool:
	return _shape(case.wall).is_entered_by(case.start, case.end, Walls.JOINT_M)


func _push_out_of_wall(case: Dictionary) -> PackedFloat64Array:
	return _shape(case.wall).push_out(case.point, Walls.JOINT_M + Walls.CLEARANCE_M)


func _wall_corner(case: Dictionary) -> PackedFloat64Array:
	var wall := _shape(case.wall)
	return wall.corner(case.number, wall.radius + Walls.JOINT_M + Walls.CLEARANCE_M)


# fires.json


func _ground_arrivals(case: Dictionary) -> Array:
	var island := _play(case.world, END_S)._fires.islands[0]
	var rows := []
	for row in island.rows:
		var z := island.north + row * island.spacing_m
		rows.append([])
		for column in island.columns:
			rows[-1].append(_level.arrival_at(island.west + column * island.spacing_m, z))
	return rows


func _object_times(case: Dictionary) -> Dictionary:
	var burn := _play(case.world, END_S)._fires.island_fires[0].burn
	var columns := [burn.caught_s, burn.vented_s, burn.spent_s, burn.out_s, burn.fell_s]
	var times := {}
	for index in burn.objects.ids.size():
		if is_finite(burn.caught_s[index]):
			times[burn.objects.ids[index]] = columns.map(func(column: Variant) -> float: return column[index])
	return times


# presentation.json


func _distance_tier(case: Dictionary) -> int:
	var director := FireDirector.new(_play(DEFAULT_WORLD, 0.0)._fires.island_fires[0].sources)
	return director.distance_tier(case.distance_m, int(case.previous))


func _tiers_along_walk(case: Dictionary) -> Array:
	var director := FireDirector.new(_play(case.world, case.time_s)._fires.island_fires[0].sources)
	var tiers := []
	for viewpoint: Array in case.viewpoints:
		for _frame in SETTLING_FRAMES:
			director.advance(_vector(viewpoint), case.time_s, 1.0 / 60.0)
		var ids := director.flames.keys()
		ids.sort()
		tiers.append(ids.map(func(id: int) -> int: return director.flames[id].tier))
	return tiers


func _flame_extent(case: Dictionary) -> Array:
	var source := FireSource.new()
	source.shape = _shape(case.shape)
	for field: String in case.source:
		source.set(field, _number(case.source[field]))
	source.update_flame_extent(case.time_s)
	return [source.kind, source.bottom_m, source.top_m, source.flames_now_m]


func _blast_damage(case: Dictionary) -> float:
	return _play(DEFAULT_WORLD, 0.0).blast_harm(_vector(case.blast), case.radius_m, _vector(case.position))


# hazards.json


func _smoke_at(case: Dictionary) -> Array:
	_watch(case)
	return [_level.smoke_at(_above_ground(case.point)), _level.detection_at(_above_ground(case.point))]


func _visibility(case: Dictionary) -> float:
	_watch(case)
	return _level.visibility(_above_ground(case.start), _above_ground(case.end))


func _heat_at(case: Dictionary) -> float:
	_play(case.world, case.time_s)
	return _level.heat_at(_above_ground(case.point))


## Returns a world's level with its scenario played to a time. It goes on from the last case, if it can.
func _play(world: String, time_s: float) -> Level:
	if not _level or _level.name != world or _level.time_s > time_s:
		if _level:
			_level.free()
		_level = load("res://worlds/%s/level.tscn" % world).instantiate()
		_level.name = world
		_level.auto_advance = false
		_root.add_child(_level)
		_level.play_scenario("golden")
	_level.advance(time_s - _level.time_s)
	return _level


## Plays a case's world to its time, with one player, at its viewpoint.
func _watch(case: Dictionary) -> void:
	if not _play(case.world, case.time_s).has_node("Player"):
		var player := Node3D.new()
		player.name = "Player"
		_level.add_child(player)
		_level.add_player(player)
	_level.get_node("Player").position = _above_ground(case.viewpoint)


## Returns the position of a point that is x, z and a height above the ground.
func _above_ground(point: Array) -> Vector3:
	return Vector3(point[0], _level.height_at(point[0], point[1]) + point[2], point[1])


func _tick(seed_number := 0) -> Tick:
	return Tick.new(_settings, Weather.new(_settings, Weather.CALM.merged({"seed": seed_number}, true)))


static func _island(spacing_m: float) -> Island:
	var island := Island.new()
	island.spacing_m = spacing_m
	return island


static func _shape(fields: Dictionary) -> Shape:
	var shape := Shape.new()
	for field: String in fields:
		shape.set({"cos": "cosine", "sin": "sine"}.get(field, field), fields[field])
	return shape


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func _number(value: Variant) -> float:
	return {"inf": INF, "-inf": -INF}.get(value, value)


## Returns a result with its infinities as text, since JSON has none.
static func _encode(value: Variant) -> Variant:
	if value is Dictionary:
		var encoded := {}
		for key: String in value:
			encoded[key] = _encode(value[key])
		return encoded
	if value is Array or value is PackedFloat64Array:
		return Array(value).map(_encode)
	return str(value) if value is float and is_inf(value) else value
