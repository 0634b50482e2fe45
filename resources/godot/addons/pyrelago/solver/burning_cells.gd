extends RefCounted
## What a burning cell does besides spreading: it lights tree crowns and objects, and throws embers.

@warning_ignore_start("integer_division")

const Burn := preload("../data/burn.gd")
const BurningObjects := preload("burning_objects.gd")
const Files := preload("../data/files.gd")
const GroundFront := preload("ground_front.gd")
const Island := preload("../data/island.gd")
const Region := preload("../data/region.gd")
const Rolls := preload("rolls.gd")
const Seeds := preload("seeds.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
const TREE_STEP_M := 0.25
const MAX_CROWN_CELLS := 128
const M2_PER_HECTARE := 10_000.0
## A certainty would be an infinite dose.
const MAX_CHANCE := 1.0 - 1e-9
const SAVED_OF_DOSE: Array[String] = ["taken", "to_come", "per_tick", "tick"]

var _burn: Burn
var _island: Island
var _front: GroundFront
var _burning_objects: BurningObjects
var _seeds: Seeds
var _tick: Tick
var _settings: Settings
var _doses: Dictionary[int, Dose] = {}


## What an object has had from burning ground up to a tick, and what the cells that have caught will still give it.
class Dose:
	var taken := 0.0
	var to_come := 0.0
	var per_tick := 0.0
	var tick := 0


func _init(burn: Burn, front: GroundFront, burning_objects: BurningObjects, seeds: Seeds, tick: Tick) -> void:
	_burn = burn
	_island = burn.island
	_front = front
	_burning_objects = burning_objects
	_seeds = seeds
	_tick = tick
	_settings = tick.settings


## Switches to the burn's edited objects, given each old index's new one.
func renumber(moved: Dictionary[int, int]) -> void:
	var old := _doses
	_doses = {}
	for was in old:
		if moved.has(was):
			_doses[moved[was]] = old[was]


## Returns the objects' doses as plain values, for `load_state`.
func save_state() -> Dictionary:
	var doses := {}
	for index in _doses:
		doses[index] = Files.values_of(_doses[index], SAVED_OF_DOSE)
	return doses


## Takes what `save_state` returned.
func load_state(doses: Dictionary) -> void:
	for index: int in doses:
		_doses[index] = Files.fill(Dose.new(), doses[index])


## Settles, at the moment that a cell catches, every crown and object that it will light and ember that it will throw.
func emit_from_cell(cell: int) -> void:
	var row := cell / _front.width - 1
	var column := cell % _front.width - 1
	var region := _island.region_at(row, column)
	var material := region.material[region.index(row, column)]
	var floor_m := region.height[region.index(row, column)]
	var spacing_m := _island.spacing_m
	if region.tree_height[region.index(row, column)]:
		_burn_tree(cell, region, row, column)
	var embers := _settings.ground_embers_ha * (spacing_m * spacing_m) / M2_PER_HECTARE * _tick.weather.dryness
	if (
		_settings.ember_yield[material]
		and _tick.rolls.roll(cell, Rolls.EMBER, 0) < embers * _settings.ember_yield[material]
	):
		var from := Shape.point(column * spacing_m, row * spacing_m)
		var wind := _front.ellipses.wind(region, row, column)
		var top_m := _settings.flame_height_m[material]
		_seeds.throw_ember(_front.ignition_of(cell), cell, from, floor_m, top_m, wind, _tick.time_after(0.0))
	for index in _burn.objects.near(column * spacing_m, row * spacing_m, 0.0, 0.0):
		if _burn.caught_s[index] > _tick.now_s:
			_try_object(cell, column * spacing_m, row * spacing_m, floor_m, material, index)


## Lets a cell's flames try a near object, in every tick until the cell has burnt out or is wet.
func _try_object(cell: int, x: float, z: float, floor_m: float, material: int, index: int) -> void:
	var room := _burning_objects.sheltering_room(index)
	if room != BurningObjects.NONE and Shape.from_array(_burn.objects.room_shapes, room).gap_to_point(x, z) > 0.0:
		return
	var shape := _burn.objects.shape(index)
	var across := maxf(shape.gap_to_point(x, z) - _island.spacing_m / 2.0, 0.0)
	var foot_m := _island.nearest_height_in_cell(floor_m, _burn.objects.ground_m[index]) - _burn.objects.ground_m[index]
	var flames_m := foot_m + _settings.flame_height_m[material]
	var rise_m := Shape.gap_in_height(
		foot_m, flames_m, _burning_objects.bottom_of(index), _burning_objects.top_of(index)
	)
	var distance_m := Shape.length(across, rise_m)
	var heat := minf(_settings.ground_intensity_m2 * (_island.spacing_m * _island.spacing_m), 1.0)
	var factor := _tick.wind_factor(_burning_objects.wind_at(index), shape.x - x, 0.0, shape.z - z)
	var chance := _tick.catch_chance(distance_m, _burn.objects.flammability[index], heat, factor)
	if chance <= 0.0:
		return
	var burn_s := _settings.burn_s[material]
	var dry_s := minf(_seeds.wet_from_s(x, z) - _tick.now_s, burn_s + _settings.tick_s)
	var ticks := mini(int(burn_s * _tick.per_second), ceili(dry_s * _tick.per_second) - 1)
	var highest_m := _burn.objects.ground_m[index] + maxf(flames_m, _burning_objects.top_of(index))
	if ticks > 0 and not _front.walls.is_screened([x, z], shape.nearest_point(x, z), highest_m):
		_burning_objects.ignite_object(index, _add_dose(index, chance, ticks), _front.ignition_of(cell))


## Exposes an object to a cell's flames for the next few ticks, and returns when it will catch, or infinity. It catches
## once its dose passes a threshold that is its own exponential roll.
func _add_dose(index: int, chance: float, ticks: int) -> float:
	if not _doses.has(index):
		_doses[index] = Dose.new()
	var dose := _doses[index]
	var taken := minf(dose.per_tick * (_tick.number - dose.tick), dose.to_come)
	if taken == dose.to_come:
		dose.per_tick = 0.0
	var per_tick := -log(1.0 - minf(chance, MAX_CHANCE))
	dose.taken += taken
	dose.to_come += per_tick * ticks - taken
	dose.per_tick += per_tick
	dose.tick = _tick.number
	var lacking := -log(1.0 - _tick.rolls.roll(_burn.objects.keys[index], Rolls.DOSE, 0)) - dose.taken
	return INF if lacking >= dose.to_come else _tick.time_after(lacking / dose.per_tick * _settings.tick_s)


## Burns a cell's tree. When the flames reach its top, it rolls once for each near tree, and may throw an ember.
func _burn_tree(cell: int, region: Region, row: int, column: int) -> void:
	var spacing_m := _island.spacing_m
	var foot := Shape.point(column * spacing_m, row * spacing_m)
	var height_m := region.tree_height[region.index(row, column)] * TREE_STEP_M
	var combustibility := region.tree_combustibility[region.index(row, column)] / 255.0
	var topped_s := _tick.time_after(height_m / (_settings.climb_m_s * combustibility))
	if _seeds.is_wet(foot.x, foot.z, topped_s):
		return
	var wind := _front.ellipses.wind(region, row, column)
	var floor_m := region.height[region.index(row, column)]
	var reach_m := _settings.crown_reach * height_m
	for tree in _trees_near(row, column, mini(int(reach_m / spacing_m), MAX_CROWN_CELLS)):
		if _burn.arrival(tree.y, tree.x) > topped_s:
			var east := (tree.x - column) * spacing_m
			var south := (tree.y - row) * spacing_m
			var step_m := _island.sample_height(tree.y, tree.x) - floor_m
			var rise_m := Shape.gap_in_height(0.0, height_m, step_m, step_m + tree.w * TREE_STEP_M)
			var nearness := 1.0 - Shape.length(Shape.length(east, south), rise_m) / reach_m
			var chance := _settings.crown_chance * nearness * _tick.weather.dryness
			chance *= tree.z / 255.0 * _tick.wind_factor(wind, east, 0.0, south)
			if _tick.rolls.roll(cell, (tree.y + 1) * _front.width + tree.x + 1, 0) < chance:
				_seeds.add(_front.ignition_of(cell), Shape.point(foot.x + east, foot.z + south), topped_s)
	if _tick.rolls.roll(cell, Rolls.TREE_EMBER, 0) < _settings.tree_embers * combustibility * _tick.weather.dryness:
		_seeds.throw_ember(_front.ignition_of(cell), -cell, foot, floor_m, height_m, wind, topped_s)


## Returns the column, row, combustibility and height of each tree in a square, row by row.
func _trees_near(row: int, column: int, steps: int) -> Array[Vector4i]:
	var trees: Array[Vector4i] = []
	var right := mini(column + steps + 1, _island.columns)
	for down in range(maxi(row - steps, 0), mini(row + steps + 1, _island.rows)):
		var left := maxi(column - steps, 0)
		while left < right:
			var region := _island.region_at(down, left)
			var heights := region.tree_height
			var first := region.index(down, 0)
			for across in range(left, mini(right, region.left + region.columns)):
				if heights[first + across]:
					trees.append(
						Vector4i(across, down, region.tree_combustibility[first + across], heights[first + across])
					)
			left = region.left + region.columns
	return trees
