extends Node3D
## The terrain, water, plants and props of the island that is shown, and the outlines of the others, and the forests
## of all. Travel frees it whole, and its caches with it.

const Assets := preload("assets.gd")
const Burn := preload("../data/burn.gd")
const BurnMaps := preload("burn_maps.gd")
const Forests := preload("../forests/forests.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Plants := preload("plants.gd")
const Props := preload("props.gd")
const Terrain := preload("terrain.gd")
const Water := preload("water.gd")
## Once all is loaded, it checks again when the viewer has gone this far, or after this many frames.
const STEP_M := 16.0
const IDLE_CHECK_FRAMES := 120
const LOADING_CHECK_FRAMES := 4

var island: Island
var terrain: Terrain
var water: Water
var plants: Plants
var props: Props
var forests: Forests

var _maps: BurnMaps
var _assets: Assets
var _jobs := Jobs.new()
var _checked_from := Vector3.INF
var _settled := false
var _frames := 0


func _init(its_island: Island, others: Array[Island], assets: Assets) -> void:
	island = its_island
	_assets = assets
	_maps = BurnMaps.new(island)
	terrain = Terrain.new(island, assets, _maps)
	water = Water.new(island, assets)
	plants = Plants.new(island, assets, _maps)
	props = Props.new(island, assets)
	for part: Node3D in [terrain, water, plants, props]:
		add_child(part)
	var terrains: Array[Terrain] = [terrain]
	for other in others:
		if other != island:
			terrains.append(Terrain.new(other, assets))
			add_child(terrains[-1])
	forests = Forests.new(terrains, assets, plants, _maps)
	add_child(forests)


func _exit_tree() -> void:
	_jobs.wait()


## Returns whether all that is near the viewer is loaded, and shows the latest fire.
func is_settled() -> bool:
	return _settled and _maps.is_current() and forests.is_settled()


## Rebuilds what the live link has changed. The "ground" is polled.
func refresh(what: String, key: Vector2i) -> void:
	_settled = false
	match what:
		"height", "material", "water", "holes":
			terrain.refresh(key)
		"water_mesh":
			water.refresh(key)
		"plants":
			plants.refresh(key)
		"overview":
			terrain.refresh_overview()
			water.refresh_overview()
		"objects":
			remove_child(props)
			props.free()
			props = Props.new(island, _assets)
			props.load_models(_jobs)
			add_child(props)


## Draws the ground of every island with the game's material, or with null, the add-on's.
func use_terrain_material(material: Material) -> void:
	var changed := _assets.terrain_look.follow(material)
	for child: Node in get_children() if changed else []:
		if child is Terrain:
			child.update_look(changed)


## Streams the scenery round a viewer, and updates its fire. Call it once a frame.
func advance(viewer: Vector3, burn: Burn, time_s: float) -> void:
	_jobs.poll()
	_frames += 1
	_settled = _settled and viewer.distance_to(_checked_from) < STEP_M
	if _frames >= (IDLE_CHECK_FRAMES if _settled else LOADING_CHECK_FRAMES):
		_frames = 0
		_checked_from = viewer
		_settled = terrain.follow(viewer - island.origin(), _jobs)
		water.follow(terrain.near.keys())
		_settled = plants.follow(viewer - island.origin(), _jobs) and _settled
		_settled = props.load_models(_jobs) and _settled
		if _settled:
			_assets.textures.drop_inherited()
	_maps.advance(burn, time_s)
	props.advance(burn, time_s)
