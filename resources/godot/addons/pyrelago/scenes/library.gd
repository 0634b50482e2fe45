extends RefCounted
## Loads the game's scenes on other threads, and warns once of each that cannot be used.

## Emitted when a scene that exists turns out to be of no use.
signal failed

## A scene is null while it loads.
var _scenes: Dictionary[String, PackedScene] = {}
var _usable: Dictionary[String, bool] = {}


## Returns whether a scene is there, and has not failed.
func is_usable(path: String) -> bool:
	if not _usable.has(path):
		_usable[path] = ResourceLoader.exists(path, "PackedScene")
		if not _usable[path]:
			push_warning("Pyrelago: the scene %s is missing, so the level does without it." % path)
	return _usable[path]


## Returns a new instance of a scene. It is null while the scene is loading, and if it is of no use.
func instantiate(path: String) -> Node3D:
	if not is_usable(path):
		return null
	if not _scenes.has(path):
		_scenes[path] = null
		ResourceLoader.load_threaded_request(path, "PackedScene")
	if not _scenes[path]:
		if ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
			return null
		_scenes[path] = ResourceLoader.load_threaded_get(path) as PackedScene
	var node := _scenes[path].instantiate() if _scenes[path] else null
	if node is Node3D:
		return node
	if node:
		node.free()
	var reason := "has no Node3D as its root" if _scenes[path] else "cannot be loaded"
	push_warning("Pyrelago: the scene %s %s, so the level does without it." % [path, reason])
	_usable[path] = false
	_scenes.erase(path)
	failed.emit()
	return null


## Waits for the scenes that are still loading.
func finish_loading() -> void:
	for path: String in _scenes.keys():
		if not _scenes[path]:
			ResourceLoader.load_threaded_get(path)
			_scenes.erase(path)
