extends RefCounted
## Reading the level's files. Each is a resource that holds one dictionary, so every export preset packs it.


## It may be called on any thread.
static func read(path: String) -> Dictionary:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).get_meta("data")


## Gives an object's variables the values of the same names, and returns it.
static func fill(object: Object, values: Dictionary) -> Object:
	for name: String in values:
		object.set(name, values[name])
	return object
