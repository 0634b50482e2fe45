extends Node3D
## Draws an island's props and buildings. The shader reads each part's fire times from a texture, and blackens and drops
## the part by them.

const Assets := preload("assets.gd")
const Burn := preload("../data/burn.gd")
const Island := preload("../data/island.gd")
const Objects := preload("../data/objects.gd")
const SHADER := preload("../shaders/prop.gdshader")
const REACH_M := 1200.0
const FINE_M := 200.0
## The texture has this many objects in a row, and this many texels for each.
const ROW := 256
const TEXELS := 4

var _objects: Objects
var _burn: Burn
var _material: ShaderMaterial
var _image: Image
var _texture: ImageTexture
var _stale := false


func _init(island: Island, assets: Assets) -> void:
	_objects = island.objects
	position = island.origin()
	_image = Image.create_empty(ROW * TEXELS, ceili(_objects.ids.size() / float(ROW)) + 1, false, Image.FORMAT_RGBAF)
	for index in _objects.ids.size():
		var sizes := Color(_objects.shapes[9 * index + 7], _objects.shapes[9 * index + 8], _objects.ground_m[index])
		_put(index, 2, _objects.paints[index])
		_put(index, 3, sizes)
		_on_times_changed(index)
	_texture = ImageTexture.create_from_image(_image)
	_material = assets.material(SHADER)
	_material.set_shader_parameter(&"object_data", _texture)
	for batch: Dictionary in _objects.batches:
		var meshes := assets.meshes(batch.model)
		for level in meshes.size():
			var node := MultiMeshInstance3D.new()
			node.multimesh = MultiMesh.new()
			node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
			node.multimesh.use_colors = true  # all white, or the Compatibility renderer tints it with the custom data
			node.multimesh.use_custom_data = true
			node.multimesh.mesh = meshes[level]
			node.multimesh.instance_count = roundi(batch.buffer.size() / 20.0)
			node.multimesh.buffer = batch.buffer
			node.material_override = _material
			node.visibility_range_begin = FINE_M * level
			node.visibility_range_end = FINE_M if level + 1 < meshes.size() else REACH_M
			node.extra_cull_margin = 4.0
			add_child(node)


## Uploads the objects' times if they have changed, and sets the shader's clock. Call it once a frame.
func advance(burn: Burn, time_s: float) -> void:
	if burn != _burn:
		var changed := (_burn.emitted_events.keys() if _burn else []) + (burn.emitted_events.keys() if burn else [])
		if _burn:
			_burn.times_changed.disconnect(_on_times_changed)
		_burn = burn
		if burn:
			burn.times_changed.connect(_on_times_changed)
		for index: int in changed:
			_on_times_changed(index)
	if _stale:
		_stale = false
		_texture.update(_image)
	_material.set_shader_parameter(&"now_s", time_s)


func _on_times_changed(index: int) -> void:
	var never := Color(Burn.NEVER_S, Burn.NEVER_S, Burn.NEVER_S, Burn.NEVER_S)
	var times := never
	var fell_s := -INF if _objects.unsupported[index] else INF
	if _burn:
		times = Color(_burn.caught_s[index], _burn.vented_s[index], _burn.spent_s[index], _burn.out_s[index])
		fell_s = _burn.fell_s[index]
	_put(index, 0, times.clamp(-1.0 * never, never))
	_put(index, 1, Color(clampf(fell_s, -Burn.NEVER_S, Burn.NEVER_S), _objects.fuel_s[index], 0.0))
	_stale = true


func _put(index: int, texel: int, values: Color) -> void:
	_image.set_pixel(index % ROW * TEXELS + texel, floori(index / float(ROW)), values)
