extends RefCounted
## The meshes in an instance of one of the game's scenes whose materials read the burn state.

const Burn := preload("../data/burn.gd")
const BurnMaterials := preload("burn_materials.gd")
const Site := preload("../scenes/site.gd")

var materials: Array[ShaderMaterial] = []

## The game may free them.
var _meshes := []
var _fire := Vector4.ZERO


## `known` is a cache of whether each shader has one of the includes.
func _init(root: Node3D, known: Dictionary[Shader, bool]) -> void:
	for node: Node in [root] + root.find_children("", "GeometryInstance3D", true, false):
		var count := materials.size()
		for material: Material in _materials_of(node) if node is GeometryInstance3D else []:
			while material:
				if material is ShaderMaterial and material.shader:
					if not known.has(material.shader):
						known[material.shader] = BurnMaterials.has_uniform(material, BurnMaterials.CLOCK)
					if known[material.shader]:
						materials.append(material)
				material = material.next_pass
		if materials.size() > count:
			_meshes.append(node)


## Gives the meshes their object's state, as object_burn.gdshaderinc reads it.
func show_state(state: Site.FireState) -> void:
	if state.caught_s == INF:
		return
	var fire := Vector4(state.caught_s, minf(state.out_s, Burn.NEVER_S), maxf(state.fuel_s, 1e-3), state.intensity)
	if fire != _fire:
		_fire = fire
		for mesh: Variant in _meshes:
			if is_instance_valid(mesh):
				mesh.set_instance_shader_parameter(&"pyrelago_object", fire)


static func _materials_of(node: GeometryInstance3D) -> Array:
	var found := [node.material_override, node.material_overlay]
	if node is MeshInstance3D and node.mesh:
		found.append_array(range(node.mesh.get_surface_count()).map(node.get_active_material))
	elif node is MultiMeshInstance3D and node.multimesh and node.multimesh.mesh:
		found.append_array(range(node.multimesh.mesh.get_surface_count()).map(node.multimesh.mesh.surface_get_material))
	elif node is CSGPrimitive3D:
		found.append(node.get(&"material"))
	return found
