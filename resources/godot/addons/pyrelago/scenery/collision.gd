extends Node3D
## Collision for the ground, the objects and the trunks near every viewer, in tiles of about 32 m.

const GroundTile := preload("ground_tile.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Objects := preload("../data/objects.gd")
const Trunks := preload("../data/trunks.gd")
const TILE_M := 32.0
const REACH_M := 96.0
## This many tiles are kept after they were last wanted.
const SPARE_TILES := 256
## A viewer that is no higher than this above the ground cannot wait for its tile.
const FALL_M := 20.0
const MAX_SHARED_SHAPES := 4096

## Tells whether a scene of the game's collides in an object's place, from its island's objects and its index.
var is_replaced: Callable
## Tells the same of a plant, from its prototype.
var is_plant_replaced: Callable

var _islands: Array[Island]
var _trunks: Trunks
## Trunks share their shapes, by radius and height in centimetres.
var _cylinders: Dictionary[Vector2i, CylinderShape3D] = {}
## Tells whether an object has come down, from its island's number and its index.
var _has_fallen: Callable
## By x, z and the island's number, with the one that was last wanted at the end.
var _tiles: Dictionary[Vector3i, StaticBody3D] = {}
## By the object's index and the island's number.
var _shapes: Dictionary[Vector2i, CollisionShape3D] = {}
## The tiles that an edit has outdated. Each stands until its replacement is ready, so that nobody falls through.
var _stale: Dictionary[Vector3i, bool] = {}
var _missing: Array[Vector3i] = []
## How many tiles are wanted round the viewers.
var _wanted := 0
var _around: Array[Vector3i] = []
var _jobs := Jobs.new()


func _init(islands: Array[Island], trunks: Trunks, has_fallen: Callable) -> void:
	_islands = islands
	_trunks = trunks
	_has_fallen = has_fallen


func _exit_tree() -> void:
	_jobs.wait()


## Returns whether every tile near a viewer is loaded.
func is_settled() -> bool:
	return _missing.is_empty() and _jobs.is_idle()


## Returns whether `advance` has taken note of where some viewers are now.
func is_following(viewers: PackedVector3Array) -> bool:
	return _keys_under(viewers) == _around


## Streams the tiles round the viewers. Call it once a frame.
func advance(viewers: PackedVector3Array) -> void:
	var around := _keys_under(viewers)
	if around != _around:
		_around = around
		_find_missing_tiles()
	_jobs.poll()
	if _missing and _jobs.is_idle() and _request_regions(_missing[-1]):
		var key: Vector3i = _missing.pop_back()
		_jobs.start(key, _work_for(key), _add.bind(key))


## Loads at once the tile under each viewer that is near the ground and has none, as at the start or after a teleport.
func catch_falling(viewers: PackedVector3Array) -> void:
	for viewer in viewers:
		for key in _keys_under([viewer]):
			var place := viewer - _islands[key.z].origin()
			if not _tiles.has(key) and place.y < _islands[key.z].height_at(place.x, place.z) + FALL_M:
				load_at(key.z, viewer.x, viewer.z)


## Loads the tile at a world position at once.
func load_at(number: int, x: float, z: float) -> void:
	var key := _key_at(number, x, z)
	if not _tiles.has(key) or _stale.has(key):
		_add(_work_for(key).call(), key)
		_trim(_wanted + SPARE_TILES)


## Turns off an object's collision, when it falls.
func disable_object(number: int, index: int) -> void:
	if _shapes.has(Vector2i(index, number)):
		_shapes[Vector2i(index, number)].set_deferred(&"disabled", true)


## Rebuilds an island's tiles after an edit to its ground, objects or plants.
func refresh(number: int) -> void:
	_jobs.discard_all()
	_around = []
	for key in _tiles:
		if key.z == number:
			_stale[key] = true
			_tiles[key].set_meta(&"objects", PackedInt32Array())
	for key: Vector2i in _shapes.keys():
		if key.y == number:
			_shapes.erase(key)


## Turns every object's collision on again.
func enable_all_objects() -> void:
	for shape: CollisionShape3D in _shapes.values():
		shape.set_deferred(&"disabled", false)


func _cells(island: Island) -> int:
	return roundi(TILE_M / island.spacing_m)


func _keys_under(viewers: PackedVector3Array) -> Array[Vector3i]:
	var keys: Array[Vector3i] = []
	for viewer in viewers:
		for number in _islands.size():
			if _islands[number].covers(viewer.x, viewer.z):
				keys.append(_key_at(number, viewer.x, viewer.z))
	return keys


func _key_at(number: int, x: float, z: float) -> Vector3i:
	var island := _islands[number]
	var sample := Vector2(x - island.west, z - island.north) / island.spacing_m
	var tile := Vector2i(sample.clamp(Vector2.ZERO, Vector2(island.columns - 2, island.rows - 2))) / _cells(island)
	return Vector3i(tile.x, tile.y, number)


func _find_missing_tiles() -> void:
	var wanted: Dictionary[Vector3i, int] = {}
	var reach := ceili(REACH_M / TILE_M)
	for middle in _around:
		var last := _key_at(middle.z, INF, INF)
		for z in range(maxi(middle.y - reach, 0), mini(middle.y + reach, last.y) + 1):
			for x in range(maxi(middle.x - reach, 0), mini(middle.x + reach, last.x) + 1):
				var key := Vector3i(x, z, middle.z)
				wanted[key] = mini(wanted.get(key, 1 << 30), key.distance_squared_to(middle))
	_missing.clear()
	for key in wanted:
		var body: StaticBody3D = _tiles.get(key)
		if _tiles.erase(key):
			_tiles[key] = body
		if not body or _stale.has(key):
			_missing.append(key)
	_missing.sort_custom(func(one: Vector3i, other: Vector3i) -> bool: return wanted[one] > wanted[other])
	_wanted = wanted.size()
	_trim(_wanted + SPARE_TILES)


func _trim(most: int) -> void:
	for key: Vector3i in _tiles.keys().slice(0, maxi(_tiles.size() - most, 0)):
		for index: int in _tiles[key].get_meta(&"objects"):
			_shapes.erase(Vector2i(index, key.z))
		_tiles[key].queue_free()
		_tiles.erase(key)
		_stale.erase(key)


## Starts to load the regions under a tile, and returns whether they are all there.
func _request_regions(key: Vector3i) -> bool:
	var island := _islands[key.z]
	var side_m := _cells(island) * island.spacing_m
	var keys := island.keys_in(Rect2(Vector2(key.x, key.y) * side_m, Vector2.ONE * side_m))
	return keys.all(func(region: Vector2i) -> bool: return island.request(region, _jobs) != null)


## Returns a function for any thread, which returns a tile's `ground` and `trunks`.
func _work_for(key: Vector3i) -> Callable:
	var island := _islands[key.z]
	var ground := GroundTile.new(island, Vector2i(key.x, key.y) * _cells(island), _cells(island))
	var find_trunks := _trunks.finder(island, ground.rect)
	return func() -> Dictionary: return {"ground": ground.refine(), "trunks": find_trunks.call()}


func _add(tile: Dictionary, key: Vector3i) -> void:
	if _stale.erase(key):
		_tiles[key].free()
	elif _tiles.has(key):
		return
	var island := _islands[key.z]
	var ground: GroundTile = tile.ground
	var rect := ground.rect
	var body := StaticBody3D.new()
	body.position = island.origin() + Vector3(rect.get_center().x, 0.0, rect.get_center().y)
	ground.add_collider_to(body)
	body.set_meta(&"objects", _add_objects(body, key, rect))
	_add_trunks(body, tile.trunks, island.origin() - body.position)
	_tiles[key] = body
	add_child(body)


## Gives a tile a body for each species. Its shapes have no nodes, since a forest has thousands.
func _add_trunks(tile: StaticBody3D, trunks: Array[Trunks.Trunk], offset: Vector3) -> void:
	var bodies: Dictionary[String, StaticBody3D] = {}
	for trunk in trunks:
		if is_plant_replaced.call(trunk.prototype):
			continue
		if not bodies.has(trunk.species):
			bodies[trunk.species] = StaticBody3D.new()
			bodies[trunk.species].set_meta(&"species", trunk.species)
			tile.add_child(bodies[trunk.species])
		var body := bodies[trunk.species]
		var shape_owner := body.create_shape_owner(body)
		var middle := offset + trunk.foot + trunk.height_m / 2.0 * Vector3.UP
		body.shape_owner_set_transform(shape_owner, Transform3D(Basis(), middle))
		body.shape_owner_add_shape(shape_owner, _cylinder(trunk))


func _cylinder(trunk: Trunks.Trunk) -> CylinderShape3D:
	var size_cm := Vector2i(roundi(100.0 * trunk.radius_m), 5 * roundi(20.0 * trunk.height_m)).maxi(1)
	if not _cylinders.has(size_cm):
		if _cylinders.size() >= MAX_SHARED_SHAPES:
			_cylinders.clear()
		_cylinders[size_cm] = CylinderShape3D.new()
		_cylinders[size_cm].radius = size_cm.x / 100.0
		_cylinders[size_cm].height = size_cm.y / 100.0
	return _cylinders[size_cm]


## Adds colliders for the objects whose middle is in a tile, and returns their indices.
func _add_objects(body: StaticBody3D, key: Vector3i, rect: Rect2) -> PackedInt32Array:
	var island := _islands[key.z]
	var objects := island.objects
	var added := PackedInt32Array()
	for index in objects.near(rect.get_center().x, rect.get_center().y, rect.size.x / 2.0, rect.size.y / 2.0):
		var shape := objects.shape(index)
		var is_here := _key_at(key.z, island.west + shape.x, island.north + shape.z) == key
		is_here = is_here and not is_replaced.call(objects, index)
		if is_here and not (objects.unsupported[index] or _shapes.has(Vector2i(index, key.z))):
			var collider := _object_collider(objects, index)
			collider.position += island.origin() - body.position
			collider.disabled = _has_fallen.call(key.z, index)
			collider.set_meta(&"object", objects.ids[index])
			body.add_child(collider)
			_shapes[Vector2i(index, key.z)] = collider
			added.append(index)
	return added


## Returns an object's collider, placed from the island's origin. Physics cannot stretch or shear a shape, so an object
## that is out of shape has a convex hull.
static func _object_collider(objects: Objects, index: int) -> CollisionShape3D:
	var shape := objects.shape(index)
	var middle := Vector3(shape.x, objects.ground_m[index] + (shape.top + shape.bottom) / 2.0, shape.z)
	var points := objects.hull(index)
	if points:
		var hull := ConvexPolygonShape3D.new()
		hull.points = Transform3D(Basis(), -middle) * points
		return _collider(hull, Transform3D(Basis(), middle))
	var solid: Shape3D = CylinderShape3D.new() if shape.radius else BoxShape3D.new()
	solid.set(&"radius", shape.radius)
	solid.set(&"height", shape.top - shape.bottom)
	solid.set(&"size", Vector3(2.0 * shape.half_x, shape.top - shape.bottom, 2.0 * shape.half_z))
	return _collider(solid, Transform3D(Basis(Vector3.UP, -atan2(shape.sine, shape.cosine)), middle))


static func _collider(shape: Shape3D, pose: Transform3D) -> CollisionShape3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.transform = pose
	return collider
