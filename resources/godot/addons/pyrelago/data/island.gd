extends RefCounted
## One island's ground and objects, read as they are wanted. Places are in metres from its origin.

const Files := preload("files.gd")
const Jobs := preload("jobs.gd")
const Objects := preload("objects.gd")
const Region := preload("region.gd")

var id: String
var name: String
var folder: String
## The origin's x and z.
var west: float
var north: float
var rows: int
var columns: int
var spacing_m: float
## Samples along a region.
var side: int
## The coarse map that is seen from other islands.
var outline: Dictionary

var objects: Objects:
	get:
		if not _objects:
			_objects = Files.fill(Objects.new(), _file("objects"))
		return _objects
var overview: Overview:
	get:
		if not _overview:
			_overview = Files.fill(Overview.new(), _file("overview"))
		return _overview
var regions: Dictionary[Vector2i, Region] = {}

var _objects: Objects
var _overview: Overview
var _used: Dictionary[Vector2i, bool] = {}
## What the live link has brought, which stands in for the files: by a file's name, or by a region's key.
var _edits := {}


## The whole island, coarsely. A matrix is east from east, east from south, south from east, and south from south.
class Overview:
	var rows: int
	var columns: int
	var spacing_m: float
	var height: PackedFloat32Array
	var material: PackedByteArray
	var wind: PackedVector3Array
	## How hills bend the wind, at every `hill_step`-th sample of the island.
	var hills: PackedVector4Array
	var hill_rows: int
	var hill_columns: int
	var hill_step: int


func origin() -> Vector3:
	return Vector3(west, 0.0, north)


## The sample that is nearest to this many metres.
func nearest(at_m: float) -> int:
	return floori(at_m / spacing_m + 0.5)


func has_sample(row: int, column: int) -> bool:
	return row >= 0 and row < rows and column >= 0 and column < columns


## Of a place in the world.
func covers(x: float, z: float) -> bool:
	return is_finite(x + z) and absf(x) + absf(z) < 1e9 and has_sample(nearest(z - north), nearest(x - west))


## The keys of the regions in a square round a place.
func keys_near(x: float, z: float, reach_m: float) -> Array[Vector2i]:
	var keys: Array[Vector2i] = []
	var first := key_of(maxi(nearest(z - reach_m), 0), maxi(nearest(x - reach_m), 0))
	var last := key_of(mini(nearest(z + reach_m), rows - 1), mini(nearest(x + reach_m), columns - 1))
	for row in range(first.y, last.y + 1):
		for column in range(first.x, last.x + 1):
			keys.append(Vector2i(column, row))
	return keys


func key_of(row: int, column: int) -> Vector2i:
	return Vector2i(floori(float(column) / side), floori(float(row) / side))


## A region's samples, without its margin.
func rect_of(key: Vector2i) -> Rect2i:
	return Rect2i(key * side, Vector2i(side, side)).intersection(Rect2i(0, 0, columns, rows))


## The one that holds a sample. If `request` has not brought it yet, this waits for its file.
func region_at(row: int, column: int) -> Region:
	var key := Vector2i(column, row) / side
	_used[key] = true
	if not regions.has(key):
		_keep(_read(key), key)
	return regions[key]


## Has a region read on another thread. Returns it once it is here, and until then null.
func request(key: Vector2i, jobs: Jobs) -> Region:
	_used[key] = true
	if not regions.has(key):
		jobs.start([folder, key], _read.bind(key), _keep.bind(key))
	return regions.get(key)


## Drops the regions that nothing has asked for since the last call.
func trim() -> void:
	for key: Vector2i in regions.keys():
		if not _used.has(key):
			regions.erase(key)
	_used.clear()


## Drops all. Whatever is wanted again is read again.
func forget() -> void:
	regions.clear()
	_objects = null
	_overview = null


func edit_objects(values: Dictionary) -> void:
	_edits["objects"] = values
	_objects = null


## In place, since a fire may hold it.
func edit_overview(values: Dictionary) -> void:
	_edits["overview"] = values
	Files.fill(overview, values)


## Returns the first of the island's rows that may differ, and the one after the last.
func edit_region(key: Vector2i, values: Dictionary) -> Vector2i:
	var rect := rect_of(key)
	var changed := Vector2i(rect.position.y, rect.end.y)
	_edits.get_or_add(key, {}).merge(values, true)
	if regions.has(key):
		changed = regions[key].rows_unlike(values)
		Files.fill(regions[key], values)
	return changed


func sample_height(row: int, column: int) -> float:
	row = clampi(row, 0, rows - 1)
	column = clampi(column, 0, columns - 1)
	var region := region_at(row, column)
	return region.height[region.index(row, column)]


## The height in a sample's cell that is nearest to another, on ground that may slope at up to 45°.
func height_toward(sample_m: float, other_m: float) -> float:
	return clampf(other_m, sample_m - spacing_m / 2.0, sample_m + spacing_m / 2.0)


## Bilinear between the samples.
func height_at(x: float, z: float) -> float:
	var down := clampf(z / spacing_m, 0.0, rows - 1)
	var across := clampf(x / spacing_m, 0.0, columns - 1)
	var region := region_at(int(down), int(across))
	var above := region.index(int(down), int(across))
	var below := region.index(int(down) + 1, int(across))
	var upper := lerpf(region.height[above], region.height[above + 1], fmod(across, 1.0))
	return lerpf(upper, lerpf(region.height[below], region.height[below + 1], fmod(across, 1.0)), fmod(down, 1.0))


func _read(key: Vector2i) -> Region:
	return Files.fill(Region.new(), Files.read(folder.path_join("region_%d_%d.res" % [key.y, key.x])))


func _keep(region: Region, key: Vector2i) -> void:
	if not regions.has(key):
		regions[key] = Files.fill(region, _edits.get(key, {}))


func _file(stem: String) -> Dictionary:
	return _edits[stem] if _edits.has(stem) else Files.read(folder.path_join(stem + ".res"))
