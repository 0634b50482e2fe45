extends RefCounted
## The fires of all the islands, under one clock and one weather. Places are in the world.

## An island has its first fire, or all fires have been cleared away.
signal site_added(site: Site, number: int)
signal cleared
signal started(scenario: String)

const Files := preload("data/files.gd")
const Island := preload("data/island.gd")
const Jobs := preload("data/jobs.gd")
const Settings := preload("data/settings.gd")
const Site := preload("site.gd")
const Weather := preload("spread/weather.gd")
const NONE := -1
## No radius, height or reach is as large.
const WIDEST_M := 1e5

var islands: Array[Island] = []
var settings: Settings
var scenarios: Array
## Differs between exports that differ.
var digest: String
## Of each piece of the level, and the models that the live link has brought.
var stamps: Dictionary
var models: Dictionary[String, Dictionary] = {}
## If so, the baked fires are out of date.
var is_edited := false
## The scenario's name, if one was started.
var playing := ""
## By the island's number.
var sites: Dictionary[int, Site] = {}
var weather: Weather
var time_s := 0.0
## The number of the scenario that is played from its baked times, or NONE.
var baked := NONE
## While a late joiner hears of the past, which is no news for the game.
var is_catching_up := false
var jobs := Jobs.new()

var _folder: String


func _init(folder: String) -> void:
	var level := Files.read(folder.path_join("level.res"))
	_folder = folder
	settings = Files.fill(Settings.new(), level.settings)
	scenarios = level.scenarios
	digest = level.digest
	stamps = level.stamps.duplicate()
	weather = Weather.new(settings)
	for values: Dictionary in level.islands:
		islands.append(Files.fill(Island.new(), values))
		islands[-1].folder = folder.path_join(values.folder)


## The number of the island that is under a place, or NONE.
func island_at(x: float, z: float) -> int:
	for number in islands.size():
		if islands[number].covers(x, z):
			return number
	return NONE


func site(number: int) -> Site:
	if not sites.has(number):
		sites[number] = Site.new(islands[number], settings, weather, jobs)
		site_added.emit(sites[number], number)
	return sites[number]


## Back to time 0 and an unburnt level, under a scenario's weather.
func clear(plan: Dictionary = Weather.CALM) -> void:
	sites.clear()
	weather = Weather.new(settings, plan)
	time_s = 0.0
	baked = NONE
	playing = ""
	cleared.emit()


func play(number: int, from_baked: bool) -> void:
	var scenario: Dictionary = scenarios[number]
	clear(scenario)
	baked = number if from_baked and not is_edited else NONE
	playing = scenario.name
	var ignitions: Array = scenario.ignitions.duplicate()
	ignitions.sort_custom(_is_first)
	for island_number in islands.size():
		var here := ignitions.filter(func(one: Dictionary) -> bool: return islands[island_number].covers(one.x, one.z))
		if here and baked != NONE:
			site(island_number).burn.hear(Files.read(_folder.path_join(scenario.baked[island_number])))
		elif here:
			for water: Dictionary in scenario.water:
				site(island_number).live_fire(time_s).douse(water)
			for ignition: Dictionary in here:
				site(island_number).live_fire(time_s).ignite(ignition)
	started.emit(playing)


## A spot has the fields of a scenario's ignition, or `water`. Returns whether there is a live fire for it to join.
func add(spot: Dictionary) -> bool:
	var number := island_at(spot.x, spot.z)
	if number == NONE or baked != NONE:
		return false
	spot.time_s = time_s
	if spot.water:
		site(number).live_fire(time_s).douse(spot)
	else:
		site(number).live_fire(time_s).ignite(spot)
	return true


func set_wind(speed_m_s: float, bearing_deg: float) -> void:
	weather.set_wind(time_s, speed_m_s, bearing_deg)
	_feel_wind()


func set_weather(scenario: Dictionary) -> void:
	weather.take_plan(time_s, scenario)
	_feel_wind()


func advance(seconds: float) -> void:
	time_s += seconds
	jobs.poll()
	for one: Site in sites.values():
		if one.fire:
			one.fire.advance_to(time_s, seconds)
		one.burn.tell_until(time_s)


func _feel_wind() -> void:
	for one: Site in sites.values():
		if one.fire:
			one.fire.feel_wind()


## The editor's order.
static func _is_first(one: Dictionary, other: Dictionary) -> bool:
	return [one.time_s, one.x, one.z] < [other.time_s, other.x, other.z]
