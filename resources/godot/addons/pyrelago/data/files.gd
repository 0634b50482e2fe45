extends RefCounted
## Reading the level's files. Each is a resource that holds one dictionary, so every export preset packs it.


## It may be called on any thread. Only through its cache can Godot load one file on two at once.
static func read(path: String) -> Dictionary:
	return load(path).get_meta("data")


## Gives an object's variables the values of the same names, and returns it.
static func fill(object: Object, values: Dictionary) -> Object:
	for name: String in values:
		object.set(name, values[name])
	return object
