extends RefCounted
## Reads the level's data files. Each is a resource that holds one dictionary, so every export preset packs it.


## Returns a file's dictionary. It may be called on any thread, since Godot's cache lets two load one file at once.
static func read(path: String) -> Dictionary:
	return load(path).get_meta("data")


## Sets an object's variables to the values of the same names, and returns the object.
static func fill(object: Object, values: Dictionary) -> Object:
	for name: String in values:
		object.set(name, values[name])
	return object
