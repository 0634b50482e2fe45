extends Node3D
## The level's sky, sun and sea. Each gives way to the game's own.

## Whether the level adds a part: unless the game has its own, always, or never.
enum Presence { AUTOMATIC, ON, OFF }

const Daylight := preload("daylight.gd")
const GameNodes := preload("game_nodes.gd")
const Sea := preload("sea.gd")
const SkyEnvironment := preload("sky_environment.gd")
const Sun := preload("sun.gd")
const PROPERTIES: Array[StringName] = [&"automatic_sky", &"sun", &"sea", &"sea_material", &"hour"]
## The sky is drawn again when the sun has moved this far.
const SUN_STEP := 0.002

## The level's properties of the same names.
var automatic_sky := true
var sun := Presence.AUTOMATIC
var sea := Presence.AUTOMATIC
var sea_material: Material
var hour := 16.0

var _game_nodes: GameNodes
var _sky := SkyEnvironment.new()
var _sun := Sun.new()
var _sea := Sea.new()
var _toward_sun := Vector3.ZERO


## Nothing under `level_view` counts as the game's.
func _init(level_view: Node3D) -> void:
	name = &"Outdoors"
	_game_nodes = GameNodes.new(level_view)
	for part: Node in [_game_nodes, _sun, _sea]:
		add_child(part)
	if Engine.is_editor_hint():
		add_child(WorldEnvironment.new())  # an empty one, so that Godot's editor leaves out its preview sky
	_sun.hide()
	_sea.hide()


func _exit_tree() -> void:
	_show_sky(false)


## Shows the parts that are wanted, for a camera. Call it once a frame.
func advance(camera: Camera3D) -> void:
	_game_nodes.update()
	var games_sun := _game_nodes.sun()
	_sun.visible = _is_present(sun, games_sun != null)
	_sea.visible = _is_present(sea, _game_nodes.has_sea())
	_sea.follow(camera.global_position, sea_material)
	_show_sky(automatic_sky)
	_sky.fit_haze(camera)
	var toward_sun := Daylight.sun_at(hour if is_finite(hour) else 12.0)
	if games_sun and not _sun.visible:
		toward_sun = games_sun.global_basis.z.normalized()
	if toward_sun.distance_to(_toward_sun) > SUN_STEP:
		_toward_sun = toward_sun
		var daylight := Daylight.new(toward_sun)
		_sky.show_daylight(daylight)
		_sun.show_daylight(daylight)


## Gives the sea the bed that a terrain's `coarse_ground` describes.
func use_sea_bed(bed: Dictionary, assets: Sea.Assets) -> void:
	_sea.use_bed(bed, assets)


static func _is_present(presence: Presence, has_own: bool) -> bool:
	return presence == Presence.ON or (presence == Presence.AUTOMATIC and not has_own)


## Godot uses a world's fallback only if neither the camera nor a WorldEnvironment has an environment.
func _show_sky(is_wanted: bool) -> void:
	var world := get_world_3d()
	if is_wanted and not world.fallback_environment:
		world.fallback_environment = _sky
	elif not is_wanted and world.fallback_environment == _sky:
		world.fallback_environment = null
