extends Node3D
## The guards of the scenario that is playing.

const Level := preload("../addons/pyrelago/level.gd")
const Guard := preload("guard.gd")

var _level: Level
var _player: Node3D


func _init(level: Level, player: Node3D) -> void:
	name = "Guards"
	_level = level
	_player = player
	level.link.synced.connect(_respawn)
	level.scenario_started.connect(_respawn.unbind(1))


## Returns whether any guard sees the player.
func see_player() -> bool:
	return get_children().any(func(guard: Guard) -> bool: return guard.sees_player)


func _respawn() -> void:
	for old in get_children():
		old.free()
	for guard: Dictionary in _level.scenario(_level.playing).get("guards", []):
		add_child(Guard.new(_level, _player, guard))
