extends Node3D
## The instances of the scene in one slot. They are made when they are first needed, and then used again and again.

const Effect := preload("effect.gd")

## Whether the scene brings its own light.
var has_light := false
## The most instances that there may be, with those that are dying out.
var capacity: int

var _scene: PackedScene
var _kind: Effect.Kind
var _count := 0
var _resting: Array[Effect] = []
## In the order in which they were stopped, which is that in which they are done.
var _dying: Array[Effect] = []


## `first` is an instance of the scene.
func _init(kind: Effect.Kind, scene: PackedScene, first: Node3D) -> void:
	_kind = kind
	_scene = scene
	_resting.append(_add(first))
	has_light = _resting[0].parts.has_light


## Returns a resting instance, or a new one, or else the one that has been dying longest. It is null if all are burning.
func take() -> Effect:
	while _resting or _dying and _count >= capacity:
		var effect: Effect = _resting.pop_back() if _resting else _dying.pop_front()
		if effect.is_whole():
			effect.rest()
			return effect
		_discard(effect)
	return _add(_scene.instantiate()) if _count < capacity else null


## Takes back an instance that has been stopped.
func give_back(effect: Effect) -> void:
	_dying.append(effect)


## Has the instances that are dying be done at once.
func cut_short() -> void:
	for effect in _dying:
		effect.done_s = -INF


## Puts one instance that has died out to rest, or frees one that is over the capacity. Returns false if there is none.
func tidy(now_s: float) -> bool:
	if _dying and _dying[0].done_s <= now_s:
		_dying[0].update(INF)
		_dying[0].rest()
		_resting.append(_dying.pop_front())
	elif _resting and _count > capacity:
		_discard(_resting.pop_back())
	else:
		return false
	return true


## Returns whether it has no instance left.
func is_empty() -> bool:
	return _count == 0


func _add(root: Node3D) -> Effect:
	var effect := Effect.new(_kind, root)
	_count += 1
	add_child(effect)
	return effect


func _discard(effect: Effect) -> void:
	_count -= 1
	remove_child(effect)
	effect.queue_free()
