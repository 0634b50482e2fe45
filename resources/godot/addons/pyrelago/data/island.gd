extends RefCounted
## One island's terrain and objects, loaded on demand. Positions are in metres from its origin, unless said otherwise.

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
## The number of samples along a region's side.
var side: int
## The coarse map that is seen from other islands.
var outline: Dictionary
## A dictionary for each marker, from which markers.gd makes its node.
var markers: Array
## A dictionary for each material that it uses, which tells scenery/ground.gd its texture.
var ground: Array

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
## The data that the live link has sent, which replaces the files': by a file's name, or by a region's key.
var _edits := {}


## A coarse map of the whole island. A wind matrix is east from east, east from south, south from east, and south from
## south.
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
	## The `holes` of each region that has any, by its key.
	var holes: Dictionary
	## A coarse `water_mesh` for each region that has water, by its key.
	var water_meshes: Dictionary


## Returns the island's origin in world space.
func origin() -> Vector3:
	return Vector3(west, 0.0, north)


## Returns the row or column that is nearest to a coordinate.
func nearest_sample(at_m: float) -> int:
	return floori(at_m / spacing_m + 0.5)


## Returns whether a row and column are on the island's grid.
func has_sample(row: int, column: int) -> bool:
	return row >= 0 and row < rows and column >= 0 and column < columns


## Returns whether a position in world space is on the island's grid.
func covers(x: float, z: float) -> bool:
	return (
		is_finite(x + z) and absf(x) + absf(z) < 1e9 and has_sample(nearest_sample(z - north), nearest_sample(x - west))
	)


## Returns the keys of the regions in a square round a position.
func keys_near(x: float, z: float, reach_m: float) -> Array[Vector2i]:
	var keys: Array[Vector2i] = []
	var first := key_of(maxi(nearest_sample(z - reach_m), 0), maxi(nearest_sample(x - reach_m), 0))
	var last := key_of(mini(nearest_sample(z + reach_m), rows - 1), mini(nearest_sample(x + reach_m), columns - 1))
	for row in range(first.y, last.y + 1):
		for column in range(first.x, last.x + 1):
			keys.append(Vector2i(column, row))
	return keys


## Returns the keys of the regions that hold a rectangle's samples, and those beside it.
func keys_in(rect: Rect2) -> Array[Vector2i]:
	return keys_near(rect.get_center().x, rect.get_center().y, maxf(rect.size.x, rect.size.y) / 2.0 + spacing_m)


## Returns a copy for one other thread to read a rectangle from, which later edits leave alone. It reads for itself
## whatever is not loaded.
func copy_for_worker(rect: Rect2) -> RefCounted:
	var copy: RefCounted = get_script().new()
	for field: StringName in [&"folder", &"west", &"north", &"rows", &"columns", &"spacing_m", &"side", &"_objects"]:
		copy.set(field, get(field))
	copy._overview = Files.shallow_copy(_overview) if _overview else null
	for key: Variant in _edits:
		copy._edits[key] = _edits[key].duplicate()
	for key in keys_in(rect):
		if regions.has(key):
			copy.regions[key] = regions[key]
	return copy


## Returns a copy for a solver's thread, which keeps its own caches. Give it every edit too.
func copy_for_solver() -> RefCounted:
	var copy := copy_for_worker(Rect2())
	copy._objects = objects.copy_for_worker()
	return copy


## Takes the regions that another copy of the island has loaded, so as not to read them again.
func share_regions_of(other: RefCounted) -> void:
	regions.merge(other.regions)


## Returns the key of the region that holds a sample.
func key_of(row: int, column: int) -> Vector2i:
	return Vector2i(floori(float(column) / side), floori(float(row) / side))


## Returns a region's samples, without its margin.
func rect_of(key: Vector2i) -> Rect2i:
	return Rect2i(key * side, Vector2i(side, side)).intersection(Rect2i(0, 0, columns, rows))


## Returns the region that holds a sample. If it is not loaded yet, this waits for its file.
func region_at(row: int, column: int) -> Region:
	var key := Vector2i(column, row) / side
	_used[key] = true
	if not regions.has(key):
		_keep(_read(key), key)
	return regions[key]


## Starts to load a region on another thread. Returns the region once it is loaded, and until then null.
func request(key: Vector2i, jobs: Jobs) -> Region:
	_used[key] = true
	if not regions.has(key):
		jobs.start([folder, key], _read.bind(key), _keep.bind(key))
	return regions.get(key)


## Returns a function for any thread, which returns a region's far trees. They are empty if it has none.
func forest_reader(key: Vector2i) -> Callable:
	var sent: Variant = _edits.get(key, {}).get("forest")
	var path := folder.path_join("forest_%d_%d.res" % [key.y, key.x])
	return _read_forest.bind(sent, path)


## Unloads the regions that have not been used since the last call.
func unload_unused() -> void:
	for key: Vector2i in regions.keys():
		if not _used.has(key):
			regions.erase(key)
	_used.clear()


## Unloads the regions, the objects and the overview. They are read again when they are next used.
func unload_all() -> void:
	_used.clear()
	unload_unused()
	_objects = null
	_overview = null


## Replaces the objects with those that the live link has sent.
func edit_objects(values: Dictionary) -> void:
	_edits["objects"] = values
	_objects = null


## Replaces the overview's values in place, since a solver may hold it.
func edit_overview(values: Dictionary) -> void:
	_edits["overview"] = values
	Files.fill(overview, values)


## Replaces some of a region's layers. Returns the range of the island's rows that may differ, with its end excluded.
func edit_region(key: Vector2i, values: Dictionary) -> Vector2i:
	var rect := rect_of(key)
	var changed := Vector2i(rect.position.y, rect.end.y)
	_edits.get_or_add(key, {}).merge(values, true)
	if regions.has(key):
		changed = regions[key].changed_rows(values)
		regions[key] = Files.fill(Files.shallow_copy(regions[key]), values)  # other threads may hold the old one
	return changed


## Returns a sample's height. A row or column off the grid is clamped to it.
func sample_height(row: int, column: int) -> float:
	row = clampi(row, 0, rows - 1)
	column = clampi(column, 0, columns - 1)
	var region := region_at(row, column)
	return region.height[region.index(row, column)]


## Returns the height within a sample's cell that is nearest to another height, on ground that may slope at up to 45°.
func nearest_height_in_cell(sample_m: float, other_m: float) -> float:
	return clampf(other_m, sample_m - spacing_m / 2.0, sample_m + spacing_m / 2.0)


## Returns the ground's height at a position, bilinear between the samples.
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


static func _read_forest(sent: Variant, path: String) -> Dictionary:
	if sent != null:
		return sent
	return Files.read(path) if ResourceLoader.exists(path) else {}


func _keep(region: Region, key: Vector2i) -> void:
	if not regions.has(key):
		regions[key] = Files.fill(region, _edits.get(key, {}))


func _file(stem: String) -> Dictionary:
	return _edits[stem] if _edits.has(stem) else Files.read(folder.path_join(stem + ".res"))
