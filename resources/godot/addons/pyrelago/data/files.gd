extends RefCounted
## Reads the level's data files. Each is a resource that holds one dictionary, so every export preset packs it.


## Returns a file's dictionary. It may be called on any thread, since Godot's cache lets two load one file at once.
## A baked fire's `maps` are files of their own, in a folder of its name, so that an export rewrites only some.
static func read(path: String) -> Dictionary:
	var data: Dictionary = load(path).get_meta("data")
	if not data.has("map_files"):
		return data
	var maps := {}
	for key: Vector2i in data.map_files:
		maps[key] = read(path.get_basename().path_join(data.map_files[key])).map
	return data.merged({"maps": maps})


## Returns a function for any thread, which returns a piece's data: as the live link has sent it, or else from its file.
static func reader(piece: String, folder: String, edited: Dictionary[String, Dictionary]) -> Callable:
	var sent: Dictionary = edited.get(piece, {})
	return func() -> Dictionary: return sent if sent else read(folder.path_join(piece + ".res"))


## Returns some of an object's variables by name, for `fill`. Arrays and dictionaries are not copied.
static func values_of(object: Object, names: Array[String]) -> Dictionary:
	var values := {}
	for name in names:
		values[name] = object.get(name)
	return values


## Sets an object's variables to the values of the same names, and returns the object.
static func fill(object: Object, values: Dictionary) -> Object:
	for name: String in values:
		object.set(name, values[name])
	return object


## Returns a new object of the same script, whose variables have the same values.
static func shallow_copy(object: Object) -> Object:
	var copy: Object = object.get_script().new()
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			copy.set(property.name, object.get(property.name))
	return copy
