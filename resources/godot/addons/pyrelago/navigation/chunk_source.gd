extends RefCounted
## The source geometry of one chunk's navigation mesh: its dry ground, objects, trunks and the game's colliders.
## It is made on the main thread, and baked on any. Geometry is baked from the chunk's corner, which keeps it precise.

const Island := preload("../data/island.gd")
const Objects := preload("../data/objects.gd")
const Region := preload("../data/region.gd")
const Shape := preload("../data/shape.gd")
const Trunks := preload("../data/trunks.gd")
## The longest side of the ground's quads, and of those at a shore or a hole.
const QUAD_M := 2.0
const EDGE_QUAD_M := 0.5
## A plant that stands this far outside the baked square may still reach into it.
const TRUNK_REACH_M := 8.0
const ROUND_SIDES := 8

## A copy of the island, for the worker.
var island: Island
## The chunk, from the island's origin.
var rect: Rect2
## Whether an object is left out because it has fallen.
var has_fallen_objects := false
## The triangles of each of the game's colliders that reach into it, in world space.
var game_faces: Array[PackedVector3Array] = []

var _mesh: NavigationMesh
var _wading_depth_m: float
var _standing: Dictionary[int, bool] = {}
var _find_trunks: Callable
var _faces := PackedVector3Array()
var _geometry := NavigationMeshSourceGeometryData3D.new()


## `has_fallen` tells whether an object has come down, from its index.
func _init(
	own_island: Island,
	chunk: Rect2,
	settings: NavigationMesh,
	wading_depth_m: float,
	trunks: Trunks,
	has_fallen: Callable
) -> void:
	rect = chunk
	_wading_depth_m = wading_depth_m
	_mesh = settings.duplicate()
	_mesh.clear()
	_mesh.border_size = border_m(settings)
	var baked := rect.grow(_mesh.border_size)
	var objects := own_island.objects
	island = own_island.copy_for_worker(baked)
	_find_trunks = trunks.finder(own_island, baked.grow(TRUNK_REACH_M))
	for index in objects.near(baked.get_center().x, baked.get_center().y, baked.size.x / 2.0, baked.size.y / 2.0):
		if has_fallen.call(index):
			has_fallen_objects = true
		elif not objects.unsupported[index]:
			_standing[index] = true


## Returns how far beyond a chunk things shape its mesh. It is a power of two of cells, which divides without rounding.
static func border_m(settings: NavigationMesh) -> float:
	return nearest_po2(ceili(settings.agent_radius / settings.cell_size) + 3) * settings.cell_size


## Bakes the chunk, and returns its mesh, in metres from its corner.
func bake() -> NavigationMesh:
	var baked := rect.grow(_mesh.border_size)
	var first := Vector2i((baked.position / island.spacing_m).floor()).maxi(0)
	var end := Vector2i((baked.end / island.spacing_m).ceil()).min(Vector2i(island.columns - 1, island.rows - 1))
	for row in range(first.y, end.y):
		for column in range(first.x, end.x):
			_add_cell(row, column)
	for index in _standing:
		_add_object(island.objects, index)
	for faces in game_faces:
		_faces.append_array(Transform3D(Basis(), -island.origin()) * faces)
	if not _faces:
		return _mesh
	for trunk: Trunks.Trunk in _find_trunks.call():
		_add_trunk(trunk)
	var from_corner := Transform3D(Basis(), -_corner())
	_geometry.add_faces(_faces, from_corner)
	var bounds := _geometry.get_bounds()
	var bottom_m := snappedf(bounds.position.y - 1.0, _mesh.cell_height)
	_mesh.filter_baking_aabb_offset = Vector3.ZERO
	_mesh.filter_baking_aabb = AABB(
		Vector3(-_mesh.border_size, bottom_m, -_mesh.border_size),
		Vector3(baked.size.x, bounds.end.y + _mesh.agent_height - bottom_m, baked.size.y)
	)
	NavigationServer3D.bake_from_source_geometry_data(_mesh, _geometry)
	return _mesh


func _corner() -> Vector3:
	return Vector3(rect.position.x, 0.0, rect.position.y)


## Returns a sample's height, and then how far it is under the sea, out of depth, and into a hole.
func _sample(region: Region, row: int, column: int) -> Vector4:
	var at := region.index(row, column)
	var height_m := region.height[at]
	var depth_m := region.water_level(row, column) - height_m if region.water else 0.0
	var hole := region.holes[at] if region.holes else 0
	return Vector4(height_m, -height_m, depth_m - _wading_depth_m, hole - Region.HOLE_EDGE)


static func _is_walkable(sample: Vector4) -> bool:
	return sample.y < 0.0 and sample.z <= 0.0 and sample.w <= 0.0


## Adds those of a cell's quads whose corners are all walkable.
func _add_cell(row: int, column: int) -> void:
	var region := island.region_at(row, column)
	var corners: Array[Vector4] = []
	for corner in 4:
		corners.append(_sample(region, row + (corner >> 1), column + (corner & 1)))
	var least := corners[0].min(corners[1]).min(corners[2]).min(corners[3])
	if not _is_walkable(least):
		return
	var cuts := ceili(island.spacing_m / (QUAD_M if corners.all(_is_walkable) else EDGE_QUAD_M))
	var points := PackedVector3Array()
	for down in cuts + 1:
		var west := corners[0].lerp(corners[2], float(down) / cuts)
		var east := corners[1].lerp(corners[3], float(down) / cuts)
		for across in cuts + 1:
			var sample := west.lerp(east, float(across) / cuts)
			var place := (Vector2(column, row) + Vector2(across, down) / cuts) * island.spacing_m
			points.append(Vector3(place.x, sample.x if _is_walkable(sample) else INF, place.y))
	for down in cuts:
		for at in range(down * (cuts + 1), down * (cuts + 1) + cuts):
			var below := at + cuts + 1
			if is_finite(points[at].y + points[at + 1].y + points[below].y + points[below + 1].y):
				_faces.append_array([points[at], points[at + 1], points[below]])
				_faces.append_array([points[at + 1], points[below + 1], points[below]])


## Adds an object's faces, so that a deck or a ramp can be walked on. The baker takes a solid for hollow, so the inside
## of a tall one is obstructed.
func _add_object(objects: Objects, index: int) -> void:
	var points := objects.hull(index)
	if not points:
		points = _prism(Shape.from_array(objects.shapes, index), objects.ground_m[index])
	var outline := PackedVector3Array()
	var bottom_m := INF
	var top_m := INF
	for at in range(0, points.size(), 2):
		var next := (at + 2) % points.size()
		_add_two_sided(points[at], points[at + 1], points[next])
		_add_two_sided(points[next], points[at + 1], points[next + 1])
		_add_two_sided(points[0], points[at], points[next])
		_add_two_sided(points[1], points[at + 1], points[next + 1])
		outline.append(points[at] - _corner())
		bottom_m = minf(bottom_m, points[at].y)
		top_m = minf(top_m, points[at + 1].y)
	if top_m - bottom_m >= _mesh.agent_height:
		_geometry.add_projected_obstruction(outline, bottom_m, top_m - bottom_m - _mesh.agent_height / 2.0, false)


func _add_two_sided(first: Vector3, second: Vector3, third: Vector3) -> void:
	_faces.append_array([first, second, third, first, third, second])


## Returns a box's or a cylinder's corners as `Objects.hull` does: round its outline, each bottom one before its top.
static func _prism(shape: Shape, ground_m: float) -> PackedVector3Array:
	var outline := _circle(Vector3(shape.x, 0.0, shape.z), shape.radius)
	if not shape.radius:
		outline.clear()
		for number in 4:
			var corner := shape.corner(number, 0.0)
			outline.append(Vector3(corner[0], 0.0, corner[1]))
	var points := PackedVector3Array()
	for point in outline:
		points.append(point + (ground_m + shape.bottom) * Vector3.UP)
		points.append(point + (ground_m + shape.top) * Vector3.UP)
	return points


## The baker obstructs the cells whose middles are inside an outline, so a trunk is grown to hold all that it touches.
func _add_trunk(trunk: Trunks.Trunk) -> void:
	var outline := _circle(trunk.foot - _corner(), trunk.radius_m + _mesh.cell_size * sqrt(0.5))
	var below_m := _mesh.agent_height + trunk.radius_m
	_geometry.add_projected_obstruction(outline, trunk.foot.y - below_m, trunk.height_m + below_m, false)


## Returns a polygon that holds a circle.
static func _circle(middle: Vector3, radius_m: float) -> PackedVector3Array:
	var points := PackedVector3Array()
	for side in ROUND_SIDES:
		var offset := Vector2.from_angle(TAU * side / ROUND_SIDES) * radius_m / cos(PI / ROUND_SIDES)
		points.append(middle + Vector3(offset.x, 0.0, offset.y))
	return points
