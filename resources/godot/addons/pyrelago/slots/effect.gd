extends Node3D
## Holds one pooled instance of a game's flame, smoke, ember or sound scene: it stands it on a fire, and tells it of
## that fire. What the scene's script has no method for is done for it.

enum Kind { FLAME, SMOKE, EMBERS, SOUND }

const EffectParts := preload("effect_parts.gd")
const METHODS: Array[String] = [
	"fire_started", "fire_stopped", "fire_burning", "fire_fading", "fire_sized", "fire_blown"
]
## The lean in a gale, and the wind that gives half of it, as in flame.gdshader.
const MAX_LEAN := 0.6
const HALF_LEAN_M_S := 5.0
## Smoke starts this far up the flames, as in plume.gd.
const SMOKE_SHARE := 0.6
const LEAST_SIZE_M := 0.05
const UNSEEN_STEP := 0.08

var parts: EffectParts
## Whether it is on a fire, and has not been stopped.
var is_burning := false
## When it has died out, once it is stopped.
var done_s := 0.0

var _kind: Kind
## The game may free it.
var _root: Node3D
## The names that the root's script has for those of METHODS that it has.
var _methods: Dictionary[String, String] = {}
## The last arguments of each method, for this fire.
var _told: Dictionary[String, Array] = {}
var _intensity := Ramp.new()
var _fade := Ramp.new()


## A value that moves evenly to its goal.
class Ramp:
	var goal := 0.0
	var end_s := 0.0
	var _rate := 0.0

	## Returns the value at a time.
	func at(now_s: float) -> float:
		return clampf(goal - _rate * maxf(end_s - now_s, 0.0), 0.0, 1.0)

	## Starts for another goal, which it reaches after some seconds.
	func move(to: float, now_s: float, over_s: float) -> void:
		_rate = (to - at(now_s)) / over_s if over_s > 0.0 else 0.0
		goal = to
		end_s = now_s + over_s


func _init(kind: Kind, root: Node3D) -> void:
	_kind = kind
	_root = root
	for method in METHODS:
		for spelling: String in [method, method.to_pascal_case()]:
			if root.has_method(spelling):
				_methods[method] = spelling
	parts = EffectParts.new(root, _is_stretched())
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	rest()
	add_child(root)


## Returns whether the game has left the instance where it was put, so that it can be used again.
func is_whole() -> bool:
	return is_instance_valid(_root) and _root.get_parent() == self


## Stands it on the box that is alight, given the middle of that box's floor and its turn.
func place(foot: Transform3D, box_m: Vector3, flames_m: float, wind: Vector3) -> void:
	var pose := Transform3D(Basis(), foot.origin)
	var size_m := (box_m + flames_m * Vector3.UP).maxf(LEAST_SIZE_M)
	if _kind == Kind.FLAME:
		pose.basis = foot.basis * Basis.from_scale(size_m) if _is_stretched() else foot.basis
	else:
		pose.origin.y += box_m.y + SMOKE_SHARE * flames_m if _kind == Kind.SMOKE else size_m.y / 2.0
	if not (_methods.has("fire_blown") or _methods.has("fire_sized")):
		pose.basis.y += MAX_LEAN * pose.basis.y.y * wind / (HALF_LEAN_M_S + wind.length())
	transform = pose
	if _tell("fire_sized", [box_m, flames_m]) and _is_stretched():
		parts.size_particles(maxf(flames_m, LEAST_SIZE_M))
	_tell("fire_blown", [wind])


## Starts it where it has been placed, and fades it in.
func start(intensity: float, now_s: float, fade_s: float) -> void:
	is_burning = true
	_intensity.move(intensity, now_s, 0.0)
	_fade.move(0.0, now_s, 0.0)
	_fade.move(1.0, now_s, fade_s)
	visible = true
	process_mode = PROCESS_MODE_INHERIT
	update(now_s)
	parts.start()
	_tell("fire_started", [])


## Moves its intensity to another over some seconds, or at once if the step is too small to see.
func ease_to(intensity: float, now_s: float, over_s: float) -> void:
	if intensity == _intensity.goal:
		return
	if over_s > 0.0 and absf(intensity - _intensity.at(now_s)) > UNSEEN_STEP:
		_intensity.move(intensity, now_s, over_s)
	else:
		_intensity.move(intensity, now_s, 0.0)
		update(now_s)


## Returns whether its intensity or its fade is on the move.
func is_easing(now_s: float) -> bool:
	return now_s < maxf(_intensity.end_s, _fade.end_s)


## Fades it out, and lets its particles die.
func stop(now_s: float, fade_s: float) -> void:
	is_burning = false
	done_s = now_s + maxf(fade_s, parts.linger_s)
	_fade.move(0.0, now_s, fade_s)
	parts.stop_emitting()
	_tell("fire_stopped", [])


## Hides, silences and pauses it, until it is used again.
func rest() -> void:
	_told.clear()
	parts.silence()
	visible = false
	process_mode = PROCESS_MODE_DISABLED


## Applies its intensity and its fade. Returns whether either is still changing.
func update(now_s: float) -> bool:
	var intensity := _intensity.at(now_s)
	var fade := _fade.at(now_s)
	if _methods.has("fire_fading"):
		_tell("fire_burning", [intensity])
		_tell("fire_fading", [fade])
	elif _methods.has("fire_burning"):
		_tell("fire_burning", [intensity * fade])
	else:
		parts.dim(intensity, fade)
	return is_easing(now_s)


func _is_stretched() -> bool:
	return _kind == Kind.FLAME and not _methods.has("fire_sized")


## Calls a method if the root has it, unless that would tell it nothing new. Returns whether it is news.
func _tell(method: String, arguments: Array) -> bool:
	if _told.has(method) and _told[method] == arguments:
		return false
	_told[method] = arguments
	if _methods.has(method) and is_instance_valid(_root):
		_root.callv(_methods[method], arguments)
	return true
