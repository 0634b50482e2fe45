extends RefCounted
## Draws the level's markers in Godot's editor, which has gizmos only for a scene's own nodes. Each gets a pin, its name
## and kind, its circle, and an arrow the way that it faces.

const COLOUR := Color(1.0, 0.2, 0.8)
const HEIGHT_M := 3.0
## A circle and its arrow are this far above the marker, to clear the ground.
const LIFT_M := 0.2
const CIRCLE_SIDES := 32
const REACH_M := 400.0
## The size of a label's pixel, at a distance of 1.
const LABEL_PIXEL := 0.0009


## Adds a pin to every marker under a node.
static func add_to(markers: Node) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = COLOUR
	material.no_depth_test = true
	for marker: Marker3D in markers.find_children("", "Marker3D", true, false):
		var pin := MeshInstance3D.new()
		pin.mesh = _lines(marker.get_meta(&"size_m") / 2.0)
		pin.material_override = material
		for part: GeometryInstance3D in [pin, _label(marker)]:
			part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
			part.visibility_range_end = REACH_M
			marker.add_child(part)


static func _label(marker: Marker3D) -> Label3D:
	var label := Label3D.new()
	label.text = "%s (%s)" % [marker.get_meta(&"name"), marker.get_meta(&"kind")]
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.position.y = HEIGHT_M
	label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.fixed_size = true
	label.pixel_size = LABEL_PIXEL
	label.no_depth_test = true
	label.modulate = COLOUR
	return label


static func _lines(radius_m: float) -> Mesh:
	var middle := LIFT_M * Vector3.UP
	var tip := middle + (radius_m + 1.0) * Vector3.BACK
	var points := PackedVector3Array([Vector3.ZERO, HEIGHT_M * Vector3.UP, middle, tip])
	points.append_array([tip, tip + Vector3(0.3, 0.0, -0.5), tip, tip + Vector3(-0.3, 0.0, -0.5)])
	for side in CIRCLE_SIDES:
		for end: int in [side, side + 1]:
			points.append(middle + radius_m * Vector3.BACK.rotated(Vector3.UP, TAU * end / CIRCLE_SIDES))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	return mesh
