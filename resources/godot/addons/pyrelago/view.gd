extends Node3D
## All that the level draws: the scenery and the flames of the island on show, and the sky, the sun and the sea.

## Emitted when another island is shown.
signal island_shown(island: String)
## Emitted, at a throttled rate, when the intensity of an object on the shown island changes.
signal intensity_changed(id: String, intensity: float)

const Assets := preload("scenery/assets.gd")
const BurnMaterials := preload("slots/burn_materials.gd")
const Flames := preload("flames/flames.gd")
const FrameBudget := preload("frame_budget.gd")
const GameEffects := preload("slots/game_effects.gd")
const Island := preload("data/island.gd")
const IslandFire := preload("island_fire.gd")
const Outdoors := preload("outdoors/outdoors.gd")
const Scenery := preload("scenery/scenery.gd")
const Scenes := preload("scenes/scenes.gd")
const WorldFires := preload("world_fires.gd")

## These three are null until an island is shown.
var scenery: Scenery
var flames: Flames
var assets: Assets
var outdoors := Outdoors.new(self)
## The level's properties of the same names.
var water_material: Material
var terrain_material: Material
var darken_holes := false
## What the game has put in the level's other slots.
var game_effects: GameEffects
var burn_materials := BurnMaterials.new()

var _fires: WorldFires
var _scenes: Scenes
var _folder: String
## The ids and intensities to signal once the frame is drawn, since a handler may do anything to the level.
var _intensities: Array[Array] = []


func _init(fires: WorldFires, scenes: Scenes, folder: String) -> void:
	name = &"View"
	_fires = fires
	_scenes = scenes
	_folder = folder
	game_effects = GameEffects.new(fires.settings)
	add_child(game_effects)
	add_child(burn_materials)
	scenes.burn_material_found.connect(burn_materials.add)
	add_child(outdoors)


## Streams the scenery round a camera, on whichever island it is, and draws the fire. Call it once a frame.
func advance(eye: Vector3, delta: float, budget: FrameBudget) -> void:
	if not scenery or not scenery.island.covers(eye.x, eye.z):
		var number := _fires.island_at(eye.x, eye.z)
		if number != WorldFires.NONE or not scenery:
			show_island(_fires.islands[maxi(number, 0)])
	if not is_inside_tree():  # a handler of `island_shown` has changed the scene
		return
	var island_fire: IslandFire = _fires.island_fires.get(_fires.islands.find(scenery.island))
	scenery.terrain.darken_holes(darken_holes)
	scenery.water.use_material(water_material)
	scenery.use_terrain_material(terrain_material)
	scenery.advance(eye, island_fire.burn if island_fire else null, _fires.time_s)
	burn_materials.advance(eye, island_fire.burn if island_fire else null, _fires.time_s)
	scenery.forests.advance(eye, budget.deadline_us(FrameBudget.STREAMING))
	if island_fire != flames.island_fire:
		flames.follow(island_fire)
	var deadline_us := budget.deadline_us(FrameBudget.FLAMES)
	game_effects.advance(_fires.time_s, delta, (Time.get_ticks_usec() + deadline_us) / 2.0)
	if island_fire:
		flames.advance(eye, _fires.time_s, delta, deadline_us)
	while _intensities:
		var news: Array = _intensities.pop_front()
		intensity_changed.emit(news[0], news[1])


## Shows an island, and drops what was loaded for the last.
func show_island(island: Island) -> void:
	if scenery and scenery.island == island:
		return
	if scenery:
		_remove(scenery)
		scenery.island.unload_all()
		assets.unload_art()
	else:
		_create_assets_and_flames()
	_create_scenery(island)
	island_shown.emit(island.name)


## Rebuilds what the live link has changed on an island.
func refresh(island: Island, what: String, key: Vector2i) -> void:
	if scenery and what == "plants":
		scenery.forests.refresh(island, key)
	if scenery and scenery.island == island:
		scenery.refresh(what, key)
		if what == "overview":
			outdoors.use_sea_bed(scenery.terrain.coarse_ground(), assets)
		if what == "objects":
			flames.follow(null)
		elif what == "material":
			burn_materials.refresh(key)


## Rebuilds everything, after the live link has changed models or images.
func reload_assets() -> void:
	if scenery:
		flames.follow(null)
		_remove(scenery)
		_remove(flames)
		_create_assets_and_flames()
		_create_scenery(scenery.island)


func _create_assets_and_flames() -> void:
	assets = Assets.new(_folder, _fires.settings, _fires.art, assets)
	assets.scenes = _scenes
	flames = Flames.new(_fires.settings, assets.billows, assets.sounds, game_effects)
	flames.intensity_signalled.connect(_on_intensity_signalled)
	add_child(flames)


func _create_scenery(island: Island) -> void:
	scenery = Scenery.new(island, _fires.islands, assets)
	add_child(scenery)
	burn_materials.follow(island, assets.palette)
	outdoors.use_sea_bed(scenery.terrain.coarse_ground(), assets)


func _remove(part: Node) -> void:
	remove_child(part)
	part.queue_free()


func _on_intensity_signalled(id: int, intensity: float) -> void:
	var ids := flames.island_fire.burn.objects.ids
	if id < ids.size():
		_intensities.append([ids[id], intensity])
