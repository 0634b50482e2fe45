extends RefCounted
## The parts of a loaded level, and the connections between them. level.gd is the game's interface to them.

# These are the level's signals of the same names.
signal object_ignited(id: String, place: Vector3)
signal object_burnt_out(id: String, place: Vector3)
signal object_collapsed(id: String, place: Vector3)
signal exploded(place: Vector3, radius_m: float)
signal markers_changed(island: String)

const Collision := preload("scenery/collision.gd")
const FrameBudget := preload("frame_budget.gd")
const Island := preload("data/island.gd")
const IslandFire := preload("island_fire.gd")
const Land := preload("land.gd")
const Link := preload("link/link.gd")
const Markers := preload("markers.gd")
const Navigation := preload("navigation/navigation.gd")
const Net := preload("net.gd")
const Saves := preload("saves.gd")
const Scenes := preload("scenes/scenes.gd")
const Trunks := preload("data/trunks.gd")
const View := preload("view.gd")
const Viewers := preload("viewers.gd")
const WorldFires := preload("world_fires.gd")
## The interval at which regions that have not been used since the last time are unloaded.
const TRIM_S := 8.0

var fires: WorldFires
var land: Land
var net: Net
var link: Link
var saves: Saves
var collision: Collision
var navigation: Navigation
var markers: Markers
var scenes: Scenes
var view: View

var _trunks: Trunks
var _viewers: Viewers
var _since_trim_s := 0.0


## Reads the level in a folder. The caller must give the `nodes` a parent.
func _init(folder: String, viewers: Viewers) -> void:
	_viewers = viewers
	fires = WorldFires.new(folder)
	fires.island_fire_added.connect(_on_island_fire_added)
	land = Land.new(fires)
	net = Net.new(fires, viewers.place_of)
	viewers.reported = net.places
	saves = Saves.new(fires, net.is_client)
	markers = Markers.new(fires.islands)
	scenes = Scenes.new(fires)
	view = View.new(fires, scenes, folder)
	_trunks = Trunks.new(fires.art)
	collision = Collision.new(fires.islands, _trunks, fires.has_fallen)
	collision.is_replaced = scenes.replaces
	collision.is_plant_replaced = scenes.replaces_plant
	fires.cleared.connect(collision.enable_all_objects)
	scenes.colliders_changed.connect(_refresh_collision)
	navigation = Navigation.new(fires, _trunks, viewers.places)
	navigation.own_colliders = [collision, scenes]
	link = Link.new(fires, viewers.describe_for_link, _is_host)
	link.edits.land_changed.connect(_on_land_edited)
	link.edits.assets_changed.connect(_on_assets_edited)
	link.edits.markers_changed.connect(_on_markers_edited)


## Returns those of the parts that are nodes.
func nodes() -> Array[Node]:
	return [scenes, link, net, collision, navigation, markers, view]


## Returns whether all that is near the viewers, where they are now, has been loaded.
func is_loaded() -> bool:
	return (
		collision.is_settled()
		and collision.is_following(navigation.walker_places())
		and scenes.is_settled()
		and scenes.is_following(_viewers.places())
		and view.burn_materials.is_current()
		and (not _viewers.camera() or view.scenery != null and view.scenery.is_settled())
	)


## Streams collision, navigation meshes and the game's scenes, and moves the smoke on. Call it once a frame.
func advance(navigation_mesh: NavigationMesh, delta: float, budget: FrameBudget) -> void:
	var viewers := _viewers.places()
	var walkers := navigation.walker_places()
	var deadline_us := budget.deadline_us(FrameBudget.STREAMING)
	var streaming: Array[Callable] = [
		collision.advance.bind(walkers),
		navigation.advance.bind(walkers, navigation_mesh, deadline_us),
		scenes.advance.bind(viewers, deadline_us),
	]
	budget.take_turns(streaming, deadline_us)
	for fire: IslandFire in fires.island_fires.values():
		fire.smoke.advance(fire.to_island(viewers), fires.time_s, delta, budget.deadline_us(FrameBudget.SMOKE))


## Now and then unloads the regions that are not in use. Call it once a frame.
func unload_unused(delta: float) -> void:
	_since_trim_s += delta
	if _since_trim_s > TRIM_S:
		_since_trim_s = 0.0
		fires.unload_unused()


func _is_host() -> bool:
	return not net.is_client()


func _refresh_collision() -> void:
	for number in fires.islands.size():
		collision.refresh(number)


func _on_land_edited(island: Island, what: String, key: Vector2i) -> void:
	if what in ["objects", "plants"]:
		scenes.refresh()
	navigation.refresh(island, what, key)
	if what in ["height", "holes", "objects", "plants"]:
		collision.refresh(fires.islands.find(island))
	view.refresh(island, what, key)


func _on_markers_edited(island: Island) -> void:
	markers.refresh(island)
	scenes.refresh()
	markers_changed.emit(island.name)


func _on_assets_edited() -> void:
	scenes.refresh()
	_trunks.forget()
	_refresh_collision()
	for island in fires.islands:
		navigation.refresh(island, "models", Vector2i.ZERO)
	view.reload_assets()


func _on_island_fire_added(island_fire: IslandFire, number: int) -> void:
	island_fire.burn.caught.connect(_emit_object_event.bind(number, object_ignited))
	island_fire.burn.went_out.connect(_emit_object_event.bind(number, object_burnt_out))
	island_fire.burn.fell.connect(_on_object_fell.bind(number))
	island_fire.burn.exploded.connect(_on_exploded.bind(number))


func _on_object_fell(index: int, number: int) -> void:
	collision.disable_object(number, index)
	_emit_object_event(index, number, object_collapsed)


func _emit_object_event(index: int, number: int, event: Signal) -> void:
	if not fires.is_catching_up:
		var island := fires.islands[number]
		var shape := island.objects.shape(index)
		var place := Vector3(shape.x, island.objects.ground_m[index] + (shape.bottom + shape.top) / 2.0, shape.z)
		event.emit(island.objects.ids[index], island.origin() + place)


func _on_exploded(place: Vector3, radius_m: float, _time_s: float, number: int) -> void:
	if not fires.is_catching_up:
		exploded.emit(fires.islands[number].origin() + place, radius_m)
