extends RefCounted
## Finds the cylinders that trees and rocks collide as. The editor fits them to each prototype's wood.

const Files := preload("files.gd")
const Island := preload("island.gd")
const Region := preload("region.gd")
## The side of the chunks by which a region's plants are listed.
const CHUNK_M := 128.0
## A prototype's cylinder is its x, z, radius, bottom and top, and the least scale at which it collides.
const CYLINDER_FLOATS := 6

var _art: Dictionary[String, Dictionary]
## The `species` and `trunks` of each prototype that has been read. Workers share it, under the mutex.
var _prototypes: Dictionary[int, Dictionary] = {}
var _mutex := Mutex.new()


## An upright cylinder of one plant.
class Trunk:
	var prototype: int
	var species: String
	## The middle of its underside, from the island's origin.
	var foot: Vector3
	var radius_m: float
	var height_m: float


## `art` is the models that the live link has sent.
func _init(art: Dictionary[String, Dictionary]) -> void:
	_art = art


## Returns a function for any thread, which returns the trunks of the plants that stand in a rectangle of an island.
func finder(island: Island, rect: Rect2) -> Callable:
	return _find.bind(island.copy_for_worker(rect), rect, _art.duplicate(), _prototypes)


## Forgets the prototypes, after the live link has changed a model.
func forget() -> void:
	_prototypes = {}


func _find(island: Island, rect: Rect2, art: Dictionary[String, Dictionary], known: Dictionary) -> Array[Trunk]:
	var found: Array[Trunk] = []
	for key in island.keys_in(rect):
		var region := island.region_at(key.y * island.side, key.x * island.side)
		for chunk: Vector2i in region.chunks:
			if not rect.intersects(Rect2(Vector2(chunk) * CHUNK_M, Vector2.ONE * CHUNK_M)):
				continue
			var starts: PackedInt32Array = region.chunks[chunk]
			for group in starts.size() - 1:
				var plants := region.plants.slice(
					Region.PLANT_FLOATS * starts[group], Region.PLANT_FLOATS * starts[group + 1]
				)
				var prototype := _prototype(int(plants[5]), island.folder.get_base_dir(), art, known)
				if prototype.trunks:
					_add_trunks(found, plants, prototype, rect)
	return found


func _prototype(number: int, folder: String, art: Dictionary[String, Dictionary], known: Dictionary) -> Dictionary:
	_mutex.lock()
	var prototype: Dictionary = known.get(number, {})
	_mutex.unlock()
	if not prototype:
		var model: Dictionary = Files.reader("models/plant_%d" % number, folder, art).call()
		prototype = {"species": model.species, "trunks": model.trunks}
		_mutex.lock()
		known[number] = prototype
		_mutex.unlock()
	return prototype


static func _add_trunks(found: Array[Trunk], plants: PackedFloat32Array, prototype: Dictionary, rect: Rect2) -> void:
	var cylinders: PackedFloat32Array = prototype.trunks
	for at in range(0, plants.size(), Region.PLANT_FLOATS):
		if not rect.has_point(Vector2(plants[at], plants[at + 2])):
			continue
		var scale := plants[at + 4]
		for first in range(0, cylinders.size(), CYLINDER_FLOATS):
			if scale >= cylinders[first + 5]:
				var offset := Vector3(cylinders[first], cylinders[first + 3], cylinders[first + 1]) * scale
				var trunk := Trunk.new()
				trunk.prototype = int(plants[at + 5])
				trunk.species = prototype.species
				trunk.foot = Vector3(plants[at], plants[at + 1], plants[at + 2])
				trunk.foot += offset.rotated(Vector3.UP, -plants[at + 3])
				trunk.radius_m = cylinders[first + 2] * scale
				trunk.height_m = (cylinders[first + 4] - cylinders[first + 3]) * scale
				found.append(trunk)
