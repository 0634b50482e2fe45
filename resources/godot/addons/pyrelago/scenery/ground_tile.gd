extends RefCounted
## The collision shape of one tile of ground. The editor's ground is bilinear, and physics has only triangles, so the
## cells are cut finely enough to keep within 1 cm.
## A tile with a hole is a mesh. A NAN in a height map takes the triangles round its vertex, and misses the edge.

const Island := preload("../data/island.gd")
const Region := preload("../data/region.gd")
const TOLERANCE_M := 0.008
const MAX_QUADS := 256
## A hole's corners are round, so the cells on its edge are cut at least this finely.
const CUTS_AT_A_HOLE := 4

## What it covers, in metres from the island's origin.
var rect: Rect2

var _cells: Vector2i
var _spacing_m: float
var _heights := PackedFloat32Array()
## 255 at a hole's samples. It is empty if the tile has none.
var _holes := PackedByteArray()
## How many quads of the height map lie along a cell's side.
var _cuts: int
var _fine_heights := PackedFloat32Array()
var _faces := PackedVector3Array()


## Copies the samples of a square of cells, cut off at the island's edge.
func _init(island: Island, first: Vector2i, side: int) -> void:
	_cells = (Vector2i(island.columns - 1, island.rows - 1) - first).mini(side)
	_spacing_m = island.spacing_m
	rect = Rect2(Vector2(first) * _spacing_m, Vector2(_cells) * _spacing_m)
	for row in range(first.y, first.y + _cells.y + 1):
		var column := first.x
		while column <= first.x + _cells.x:
			var region := island.region_at(row, column)
			var count := mini(first.x + _cells.x + 1, region.left + region.columns) - column
			var at := region.index(row, column)
			if region.holes:
				_holes.resize(_heights.size())
				_holes.append_array(region.holes.slice(at, at + count))
			_heights.append_array(region.height.slice(at, at + count))
			column += count
	_holes.resize(_heights.size() if _holes.has(255) else 0)


## Cuts the cells finer, and returns the tile. It may be called on any thread.
func refine() -> RefCounted:
	if _holes:
		for row in _cells.y:
			for column in _cells.x:
				_add_faces(row, column)
	else:
		_refine_heights()
	return self


## Gives the ground's shape to a body that stands at the tile's middle, unless all of the tile is a hole.
func add_collider_to(body: StaticBody3D) -> void:
	if _holes and not _faces:
		return
	var collider := CollisionShape3D.new()
	if _holes:
		var mesh := ConcavePolygonShape3D.new()
		mesh.set_faces(_faces)
		collider.shape = mesh
	else:
		var map := HeightMapShape3D.new()
		map.map_width = _cells.x * _cuts + 1
		map.map_depth = _cells.y * _cuts + 1
		map.map_data = _fine_heights
		collider.shape = map
		collider.scale = Vector3.ONE * _spacing_m / _cuts
	body.add_child(collider)


## A cell's two triangles miss its middle by a quarter of its twist.
func _cuts_for(twist_m: float) -> int:
	return clampi(ceili(sqrt(twist_m / 4.0 / TOLERANCE_M)), 1, floori(MAX_QUADS / maxf(_cells.x, _cells.y)))


## Heights are in quads, so that one scale serves.
func _refine_heights() -> void:
	var heights := _heights
	var width := _cells.x + 1
	var twist_m := 0.0
	for row in _cells.y:
		for at in range(row * width, row * width + _cells.x):
			twist_m = maxf(twist_m, absf(heights[at] - heights[at + 1] - heights[at + width] + heights[at + width + 1]))
	var cuts := _cuts_for(twist_m)
	for row in _cells.y * cuts + 1:
		var above := mini(floori(float(row) / cuts), _cells.y - 1)
		var down := float(row) / cuts - above
		for at in range(above * width, above * width + _cells.x):
			var west := lerpf(heights[at], heights[at + width], down) * cuts / _spacing_m
			var east := lerpf(heights[at + 1], heights[at + width + 1], down) * cuts / _spacing_m
			for cut in cuts + int(at == above * width + _cells.x - 1):
				_fine_heights.append(lerpf(west, east, float(cut) / cuts))
	_cuts = cuts


## Adds a cell's triangles. A cell's sides are straight, so each cell may be cut in its own way.
func _add_faces(row: int, column: int) -> void:
	var at := row * (_cells.x + 1) + column
	var corners: Array[Vector2] = []  # the height, and how far into a hole it is
	for sample: int in [at, at + 1, at + _cells.x + 1, at + _cells.x + 2]:
		corners.append(Vector2(_heights[sample], _holes[sample] - Region.HOLE_EDGE))
	var open_corners := corners.filter(func(corner: Vector2) -> bool: return corner.y > 0.0).size()
	if open_corners == corners.size():
		return
	var cuts := _cuts_for(absf(corners[0].x - corners[1].x - corners[2].x + corners[3].x))
	cuts = maxi(cuts, CUTS_AT_A_HOLE) if open_corners else cuts
	var first := Vector2(column, row) - Vector2(_cells) / 2.0
	var points := PackedVector3Array()
	var inside := PackedFloat32Array()
	for down in cuts + 1:
		var west := corners[0].lerp(corners[2], float(down) / cuts)
		var east := corners[1].lerp(corners[3], float(down) / cuts)
		for across in cuts + 1:
			var place := (first + Vector2(across, down) / cuts) * _spacing_m
			var between := west.lerp(east, float(across) / cuts)
			points.append(Vector3(place.x, between.x, place.y))
			inside.append(between.y)
	for down in cuts:
		for corner in range(down * (cuts + 1), down * (cuts + 1) + cuts):
			_add_outside_holes([corner, corner + 1, corner + cuts + 1], points, inside)
			_add_outside_holes([corner + 1, corner + cuts + 2, corner + cuts + 1], points, inside)


## Adds the part of a triangle that is in no hole, by the Sutherland-Hodgman method.
func _add_outside_holes(triangle: Array[int], points: PackedVector3Array, inside: PackedFloat32Array) -> void:
	var kept := PackedVector3Array()
	var last := triangle[-1]
	for next in triangle:
		if inside[last] * inside[next] < 0.0:
			kept.append(points[last].lerp(points[next], inside[last] / (inside[last] - inside[next])))
		if inside[next] <= 0.0:
			kept.append(points[next])
		last = next
	for at in range(2, kept.size()):
		_faces.append_array([kept[0], kept[at - 1], kept[at]])
