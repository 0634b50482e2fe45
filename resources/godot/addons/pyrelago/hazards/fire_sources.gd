extends RefCounted
## Makes the fire sources of a burn's objects and samples, and measures their heat.

const Burn := preload("../data/burn.gd")
const FireSource := preload("fire_source.gd")
const Region := preload("../data/region.gd")
const Rolls := preload("../solver/rolls.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
## An object whose largest face has this area gives off a puff at every chance.
const SMOKY_M2 := 40.0
## Ground flares up within this share of its burn time, and then dies evenly.
const PEAK_SHARE := 0.12
const LONGEST_GROWTH_S := 0.6

var burn: Burn
var settings: Settings
## The source of each object that has caught, until its smoke has gone.
var objects: Dictionary[int, FireSource] = {}

var _rolls := Rolls.new(0)


func _init(its_burn: Burn, world_settings: Settings) -> void:
	burn = its_burn
	settings = world_settings
	burn.caught.connect(_on_caught)
	burn.times_changed.connect(_on_times_changed)
	for index in burn.emitted_events:
		if burn.emitted_events[index] & 1 << Burn.Event.CAUGHT:
			_on_caught(index)


## Returns the source at a sample, which stands for `samples` of them. With a pitch of 0 it lies exactly on the sample.
func ground_source(region: Region, row: int, column: int, pitch_m: float, samples: float) -> FireSource:
	var spacing_m := burn.island.spacing_m
	var at := region.index(row, column)
	var stray_m := 0.7 * minf(spacing_m, pitch_m)
	var source := FireSource.new()
	source.id = FireSource.FIRST_SAMPLE + row * burn.island.columns + column
	source.shape = Shape.point(
		column * spacing_m + stray_m * (_rolls.roll(source.id, 0, 0) - 0.5),
		row * spacing_m + stray_m * (_rolls.roll(source.id, 1, 0) - 0.5)
	)
	source.shape.radius = 0.56 * spacing_m * sqrt(maxf(samples, 1.0))
	source.ground_m = region.height[at]
	source.flame_m = settings.flame_height_m[region.material[at]]
	source.smoke = settings.smoke_yield[region.material[at]]
	set_ground_times(source, burn.arrival(row, column), settings.burn_s[region.material[at]])
	var plant := region.plant_on(at)
	if plant >= 0:
		var prototype := int(region.plants[plant + 5])
		source.plant_m = settings.plant_height_m[prototype] * region.plants[plant + 4]
		source.climb_m_s = settings.combustibility[prototype] * settings.climb_m_s
		source.shape.x = region.plants[plant] if pitch_m else source.shape.x
		source.shape.z = region.plants[plant + 2] if pitch_m else source.shape.z
	return source


## Sets a ground source's times from its arrival and its burn time.
func set_ground_times(source: FireSource, arrival_s: float, burn_s: float) -> void:
	source.arrival_s = arrival_s
	source.caught_s = arrival_s + settings.front_low * burn_s
	source.spent_s = arrival_s + PEAK_SHARE * burn_s
	source.out_s = arrival_s + settings.front_high * burn_s
	source.grow_s = minf(source.spent_s - source.caught_s, LONGEST_GROWTH_S)
	source.die_s = source.out_s - source.spent_s


## Returns the heat of the hottest fire or blast at a position, from 0 to 1. Every burning sample counts as a fire.
func heat_at(place: Vector3, time_s: float) -> float:
	var island := burn.island
	var heat := _blast_heat_at(place, time_s)
	for index in burn.objects.near(place.x, place.z, settings.heat_m, settings.heat_m):
		if objects.has(index):
			heat = maxf(heat, objects[index].heat_at(place, settings.heat_m, time_s))
	var reach_m := settings.heat_m + 0.56 * island.spacing_m
	for row in range(island.nearest_sample(place.z - reach_m), island.nearest_sample(place.z + reach_m) + 1):
		for column in range(island.nearest_sample(place.x - reach_m), island.nearest_sample(place.x + reach_m) + 1):
			var age_s := time_s - burn.arrival(row, column) if island.has_sample(row, column) else 0.0
			var region := island.region_at(row, column) if age_s > 0.0 else null
			if region and age_s < settings.burn_s[region.material[region.index(row, column)]]:
				heat = maxf(heat, ground_source(region, row, column, 0.0, 1.0).heat_at(place, settings.heat_m, time_s))
	return heat


## Returns the heat of blasts, which is full within the ball, and dies away linearly.
func _blast_heat_at(place: Vector3, time_s: float) -> float:
	var blasts := burn.blasts
	var heat := 0.0
	for at in range(blasts.size() - 5, -1, -5):
		var age_s := time_s - blasts[at]
		if age_s > settings.blast_s + 2.0 * settings.tick_s:
			break  # they are listed in order of time, to within a tick or two
		var beyond_m := place.distance_to(Vector3(blasts[at + 1], blasts[at + 2], blasts[at + 3])) - blasts[at + 4]
		if age_s >= 0.0:
			heat = maxf(heat, (1.0 - age_s / settings.blast_s) * clampf(1.0 - beyond_m / settings.heat_m, 0.0, 1.0))
	return heat


func _on_caught(index: int) -> void:
	var source := FireSource.new()
	source.id = index
	source.shape = burn.objects.shape(index)
	source.ground_m = burn.objects.ground_m[index]
	source.starved = settings.starved
	source.grow_s = settings.grow_s
	source.die_s = settings.die_s
	source.heap_m = minf(source.shape.top - source.shape.bottom, settings.rubble_m)
	source.flame_m = 0.9 + 0.55 * sqrt(burn.objects.face_m2[index])
	source.smoke = minf(burn.objects.face_m2[index] / SMOKY_M2, 1.0)
	objects[index] = source
	_on_times_changed(index)


func _on_times_changed(index: int) -> void:
	var source: FireSource = objects.get(index)
	if source:
		source.caught_s = burn.caught_s[index]
		source.vented_s = burn.vented_s[index]
		source.spent_s = burn.spent_s[index]
		source.out_s = burn.out_s[index]
		source.fell_s = burn.fell_s[index]
		source.down_s = source.fell_s + settings.fall_s
