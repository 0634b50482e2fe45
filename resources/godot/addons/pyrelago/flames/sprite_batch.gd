extends MultiMeshInstance3D
## A fixed pool of sprites that are drawn in one call. A shader gives them their shape and motion. An instance's basis
## carries nine numbers for the shader, since custom data may have only 16 bits.

const NONE := -1
const HIDDEN := Transform3D(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)
const CORNERS: Array[Vector2] = [Vector2(-1, -1), Vector2(-1, 1), Vector2(1, 1), Vector2(1, -1)]

var _free: Array[int] = []


## Each instance has this many quads, whose vertices are a corner and the quad's number.
func _init(capacity: int, quads: int, material: ShaderMaterial) -> void:
	var vertices := PackedVector3Array()
	for quad in quads:
		for corner: int in [0, 1, 2, 0, 2, 3]:
			vertices.append(Vector3(CORNERS[corner].x, CORNERS[corner].y, quad))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	multimesh.custom_aabb = AABB(-1e5 * Vector3.ONE, 2e5 * Vector3.ONE)
	multimesh.mesh = mesh
	multimesh.instance_count = capacity
	material_override = material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	clear()


## Hides and frees every instance.
func clear() -> void:
	var zeros := PackedFloat32Array()
	zeros.resize(16 * multimesh.instance_count)
	multimesh.buffer = zeros
	multimesh.visible_instance_count = 0
	_free.assign(range(multimesh.instance_count - 1, -1, -1))


## Returns a free instance, or NONE if all are in use.
func take() -> int:
	if not _free:
		return NONE
	multimesh.visible_instance_count = maxi(multimesh.visible_instance_count, _free[-1] + 1)
	return _free.pop_back()


## Hides an instance, and frees it.
func release(instance: int) -> void:
	if instance != NONE:
		multimesh.set_instance_transform(instance, HIDDEN)
		_free.append(instance)


## Sets the numbers that the shader reads for an instance.
func write(instance: int, numbers: Transform3D, custom: Color) -> void:
	if instance != NONE:
		multimesh.set_instance_transform(instance, numbers)
		multimesh.set_instance_custom_data(instance, custom)
