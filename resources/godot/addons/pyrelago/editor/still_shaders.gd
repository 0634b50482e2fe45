extends RefCounted
## Variants of shaders in which time stands still. Godot's editor draws without end while it shows one that reads TIME.

var _variants: Dictionary[Shader, Shader] = {}
var _time := RegEx.create_from_string(r"\bTIME\b")
var _include := RegEx.create_from_string('#include "(.+)"')


## Returns a shader's still variant, or the shader itself if it does not read the time.
func variant_of(shader: Shader) -> Shader:
	if not _variants.has(shader):
		var code := _with_full_paths(shader)
		_variants[shader] = shader
		if _reads_time(code):
			_variants[shader] = Shader.new()
			_variants[shader].code = "#define TIME 0.0\n" + code
	return _variants[shader]


func _reads_time(code: String) -> bool:
	for found in _include.search_all(code):
		if _reads_time(_with_full_paths(load(found.get_string(1)))):
			return true
	return _time.search(code) != null


## Returns the code of a shader or an include, in which each include has its full path.
func _with_full_paths(source: Resource) -> String:
	var code: String = source.code
	for found in _include.search_all(code):
		var path := found.get_string(1)
		if path.is_relative_path():
			path = source.resource_path.get_base_dir().path_join(path).simplify_path()
			code = code.replace(found.get_string(), '#include "%s"' % path)
	return code
