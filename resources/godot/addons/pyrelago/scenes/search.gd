extends RefCounted
## One search for the sites round the viewers. It is made on the main thread, and run on another.

const Island := preload("../data/island.gd")
const Site := preload("site.gd")
const SiteFinder := preload("site_finder.gd")
## An instance is freed this much further off than it is made.
const SLACK_M := 16.0

## The sites within reach and slack of a viewer, by their keys.
var sites: Dictionary[Variant, Site] = {}
## The keys of those within reach, with the nearest last.
var in_reach := []

var _viewers: PackedVector3Array
var _reach_m: float
var _plant_reach_m: float
## A finder, a copy of its island and a viewer, for each viewer that is near an island.
var _parts: Array[Array] = []


func _init(viewers: PackedVector3Array, reach_m: float, plant_reach_m: float) -> void:
	_viewers = viewers
	_reach_m = reach_m
	_plant_reach_m = plant_reach_m


## Has an island searched, if a viewer is near it. `finder_of` returns an island's finder.
func add_island(island: Island, finder_of: Callable) -> void:
	var bounds := Rect2(Vector2.ZERO, Vector2(island.columns, island.rows) * island.spacing_m)
	for viewer in _viewers:
		var place := Vector2(viewer.x - island.west, viewer.z - island.north)
		var around := Rect2(place, Vector2.ZERO).grow(maxf(_reach_m, _plant_reach_m) + SLACK_M)
		if bounds.intersects(around):
			_parts.append([finder_of.call(island), island.copy_for_worker(around), viewer])


## Sets `sites` and `in_reach`, and returns the search. Plants' sites that are `known` are taken as they are.
func run(known: Dictionary[Variant, Site]) -> RefCounted:
	for part in _parts:
		var finder: SiteFinder = part[0]
		finder.add_items(part[1], part[2], _reach_m + SLACK_M, sites)
		finder.add_plants(part[1], part[2], _plant_reach_m + SLACK_M, sites, known)
	var near: Array[Array] = []
	for key: Variant in sites:
		var distance_m := INF
		for viewer in _viewers:
			distance_m = minf(distance_m, viewer.distance_to(sites[key].pose.origin))
		if distance_m <= (_plant_reach_m if sites[key].is_plant else _reach_m):
			near.append([-distance_m, near.size(), key])
	near.sort()
	in_reach = near.map(func(one: Array) -> Variant: return one[2])
	return self
