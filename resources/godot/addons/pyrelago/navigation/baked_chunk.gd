extends RefCounted
## One chunk's baked triangles, and a raster of their heights. It never changes, so threads may share it.
## Godot joins two regions cheaply only along edges with the same ends. Its search for edges that are merely near tries
## every pair, which a forest has too many for. The baker nearly always gives both sides of a seam the same
## vertices. Where it does not, each side is split at the other's.

const ChunkSource := preload("chunk_source.gd")
## The neighbours, in the order of `_seams`.
const SIDES: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]
## The number of the raster's points along a chunk's side.
const RASTER := 64
## A point is on a seam within this distance. Moving one from further off could fold a sliver over its neighbour.
const ON_SEAM_M := 1e-3

## The height of the lowest triangle at each point, row by row from the chunk's corner; INF where there is none.
var heights := PackedFloat32Array()
var has_fallen_objects: bool

## In world space, so that both sides of a seam have the very same numbers.
var _vertices := PackedVector3Array()
var _inner: Array[PackedInt32Array] = []
## The triangles that have an edge on a seam.
var _outer: Array[PackedInt32Array] = []
## For each vertex, a bit for each side that it lies on.
var _sides := PackedByteArray()
## The vertices on each side.
var _seams: Array[PackedVector3Array] = [[], [], [], []]
## Surfaces that are further apart in height than this are different floors.
var _storey_m: float


## Bakes a chunk, given its column and row. It is slow, so call it on a worker.
func _init(source: ChunkSource, key: Vector2i) -> void:
	var mesh := source.bake()
	var local := mesh.get_vertices()
	_storey_m = mesh.agent_height
	var welded := _weld(local, source, key, mesh)
	has_fallen_objects = source.has_fallen_objects
	heights.resize(RASTER * RASTER)
	heights.fill(INF)
	var triangles: Array[PackedInt32Array] = []
	for number in mesh.get_polygon_count():
		var own := mesh.get_polygon(number)
		var triangle := PackedInt32Array([welded[own[0]], welded[own[1]], welded[own[2]]])
		var is_along_seam := _sides[triangle[0]] & _sides[triangle[1]] & _sides[triangle[2]] != 0
		if not (is_along_seam or triangle.count(triangle[0]) > 1 or triangle[1] == triangle[2]):
			triangles.append(triangle)
		if not is_along_seam:
			_rasterise(local[own[0]], local[own[1]], local[own[2]], RASTER / source.rect.size.x)
	for triangle in without_folds(triangles):
		var is_outer := _side_of(triangle, 0) + _side_of(triangle, 1) + _side_of(triangle, 2) > -3
		(_outer if is_outer else _inner).append(triangle)


## Returns the triangles without those that the baker has folded over others, so that no edge has more than two. A
## triangle and its reverse cancel, which joins their neighbours.
static func without_folds(triangles: Array[PackedInt32Array]) -> Array[PackedInt32Array]:
	var by_corners: Dictionary[PackedInt32Array, PackedInt32Array] = {}
	for triangle in triangles:
		var corners := triangle.duplicate()
		corners.sort()
		var other: PackedInt32Array = by_corners.get(corners, triangle)
		if other[other.find(triangle[1]) - 1] == triangle[0]:
			by_corners[corners] = triangle
		else:
			by_corners.erase(corners)
	var uses: Dictionary[Vector2i, int] = {}
	var kept: Array[PackedInt32Array] = []
	for corners in by_corners:
		var edges := [
			Vector2i(corners[0], corners[1]), Vector2i(corners[1], corners[2]), Vector2i(corners[0], corners[2])
		]
		if edges.all(func(edge: Vector2i) -> bool: return uses.get(edge, 0) < 2):
			kept.append(by_corners[corners])
			for edge: Vector2i in edges:
				uses[edge] = uses.get(edge, 0) + 1
	return kept


## Returns the chunk's mesh, joined to its neighbours. They are in the order of SIDES, with null for a missing one.
func stitched(neighbours: Array, settings: NavigationMesh) -> NavigationMesh:
	var vertices := _vertices.duplicate()
	var polygons := _inner.duplicate()
	for triangle in _outer:
		var ring := PackedInt32Array()
		var apexes := PackedInt32Array()
		for edge in 3:
			var side := _side_of(triangle, edge)
			var start := _vertices[triangle[edge]]
			ring.append(triangle[edge])
			if side >= 0 and neighbours[side]:
				for point in _between(start, _vertices[triangle[(edge + 1) % 3]], neighbours[side]._seams[side ^ 1]):
					ring.append(vertices.size())
					vertices.append(point)
			if ring[-1] != triangle[edge]:
				apexes.append(triangle[edge - 1])
		var hub := apexes[0] if apexes else ring[0]
		if apexes.size() > 1:
			hub = vertices.size()
			vertices.append((vertices[triangle[0]] + vertices[triangle[1]] + vertices[triangle[2]]) / 3.0)
		for at in ring.size():
			if ring[at - 1] != hub and ring[at] != hub:
				polygons.append(PackedInt32Array([hub, ring[at - 1], ring[at]]))
	var mesh := NavigationMesh.new()
	mesh.cell_size = settings.cell_size
	mesh.cell_height = settings.cell_height
	mesh.vertices = vertices
	for polygon: PackedInt32Array in polygons:
		mesh.add_polygon(polygon)
	return mesh


## Adds the baked points as vertices, and returns each one's index. Godot takes the points in one cell of its map for
## the same, so they share a vertex, which is the seam's if they have one.
func _weld(points: PackedVector3Array, source: ChunkSource, key: Vector2i, mesh: NavigationMesh) -> PackedInt32Array:
	var cell_size := Vector3(mesh.cell_size, mesh.cell_height, mesh.cell_size)
	var by_cell: Dictionary[Vector3i, int] = {}
	var indices := PackedInt32Array()
	indices.resize(points.size())
	for on_seams: bool in [true, false]:
		for at in points.size():
			var sides := _sides_at(points[at], source.rect.size.x)
			if on_seams == (sides != 0):
				var place := source.island.origin() + _place_of(points[at], on_seams, source, key, mesh)
				indices[at] = by_cell.get_or_add(Vector3i((place / cell_size).floor()), _vertices.size())
				if indices[at] == _vertices.size():
					_add_vertex(place, sides)
	return indices


## Returns a bit for each side of the chunk that a baked point lies on.
static func _sides_at(point: Vector3, side_m: float) -> int:
	var gaps_m := [point.x, side_m - point.x, point.z, side_m - point.z]
	var sides := 0
	for side in SIDES.size():
		sides |= int(gaps_m[side] < ON_SEAM_M) << side
	return sides


## Returns a baked point's place from the island's origin. One on a seam is moved to where the neighbour would put it:
## onto the grid of cells, and just above the ground if it is near it.
func _place_of(point: Vector3, is_on_seam: bool, source: ChunkSource, key: Vector2i, mesh: NavigationMesh) -> Vector3:
	var place := point + Vector3(source.rect.position.x, 0.0, source.rect.position.y)
	if is_on_seam:
		var cells := roundi(source.rect.size.x / mesh.cell_size)
		place.x = (key.x * cells + roundi(point.x / mesh.cell_size)) * mesh.cell_size
		place.z = (key.y * cells + roundi(point.z / mesh.cell_size)) * mesh.cell_size
		var ground_m := source.island.height_at(place.x, place.z) + mesh.cell_height
		place.y = ground_m if absf(place.y - ground_m) < _storey_m else snappedf(place.y, mesh.cell_height)
	return place


func _add_vertex(place: Vector3, sides: int) -> void:
	_vertices.append(place)
	_sides.append(sides)
	for side in SIDES.size():
		if sides & 1 << side:
			_seams[side].append(place)


## Returns the side that one of a triangle's edges lies on, or -1.
func _side_of(triangle: PackedInt32Array, edge: int) -> int:
	return [1, 2, 4, 8].find(_sides[triangle[edge]] & _sides[triangle[(edge + 1) % 3]])


## Returns those of a seam's vertices that lie within an edge, in order from its start.
func _between(start: Vector3, end: Vector3, seam: PackedVector3Array) -> Array[Vector3]:
	var axis := Vector3.AXIS_X if start.z == end.z else Vector3.AXIS_Z
	var found: Array[Vector3] = []
	for point in seam:
		var share := inverse_lerp(start[axis], end[axis], point[axis])
		if share > 0.0 and share < 1.0 and absf(point.y - lerpf(start.y, end.y, share)) < _storey_m:
			found.append(point)
	found.sort_custom(func(one: Vector3, other: Vector3) -> bool: return (one[axis] < other[axis]) == (start < end))
	return found


func _rasterise(first: Vector3, second: Vector3, third: Vector3, per_m: float) -> void:
	var to_raster := Vector3(per_m, 1.0, per_m)
	var corners := PackedVector3Array([first * to_raster, second * to_raster, third * to_raster])
	var top := ceili(minf(corners[0].z, minf(corners[1].z, corners[2].z)) - 1e-3)
	var bottom := floori(maxf(corners[0].z, maxf(corners[1].z, corners[2].z)) + 1e-3)
	for row in range(maxi(top, 0), mini(bottom + 1, RASTER)):
		var west := Vector3.INF
		var east := -Vector3.INF
		for edge in 3:
			var share := inverse_lerp(corners[edge - 1].z, corners[edge].z, row)
			if share >= -1e-3 and share <= 1.001:
				var crossing := corners[edge - 1].lerp(corners[edge], share)
				west = crossing if crossing.x < west.x else west
				east = crossing if crossing.x > east.x else east
		if west.x > east.x:
			continue
		for column in range(maxi(ceili(west.x - 1e-3), 0), mini(floori(east.x + 1e-3) + 1, RASTER)):
			var height_m := lerpf(west.y, east.y, clampf((column - west.x) / (east.x - west.x + 1e-6), 0.0, 1.0))
			heights[row * RASTER + column] = minf(heights[row * RASTER + column], height_m)
