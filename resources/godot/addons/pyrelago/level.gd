extends Node3D
## A Pyrelago level: its land, its fire, and what the game may ask of them. README.md beside this file is the manual.
## Keep it at the world's origin. Its methods work with no camera and no display, and read what they need.

signal object_ignited(id: String, place: Vector3)
signal object_burnt_out(id: String, place: Vector3)
signal object_collapsed(id: String, place: Vector3)
signal exploded(place: Vector3, radius_m: float)
## Throttled, for the objects of the island on show.
signal intensity_changed(id: String, intensity: float)
signal travelled(island: String)
signal scenario_started(scenario: String)

const Fires := preload("fires.gd")
const Flames := preload("flames/flames.gd")
const Island := preload("data/island.gd")
const Link := preload("link/link.gd")
const Looks := preload("scenery/looks.gd")
const Net := preload("net.gd")
const Scenery := preload("scenery/scenery.gd")
const Site := preload("site.gd")
const Solids := preload("scenery/solids.gd")
## A region that nothing has wanted for between one and two of these is dropped.
const TRIM_S := 8.0

## Whether the fire's time follows the game's. If not, call `advance`.
@export var auto_advance := true

## The fire's time.
var time_s: float:
	get:
		return _open().time_s
## The world's settings, such as `heat_damage`.
var settings: Fires.Settings:
	get:
		return _open().settings
var net: Net:
	get:
		_open()
		return _net
var link: Link:
	get:
		_open()
		return _link
## The name of the scenario that was last started; empty after `reset`.
var playing: String:
	get:
		return _open().playing
## The name of the island on show; empty until there is a camera, or `travel`.
var island_name: String:
	get:
		return scenery.island.name if scenery else ""
var scenery: Scenery
var flames: Flames

var _fires: Fires
var _net: Net
var _link: Link
var _solids: Solids
var _looks: Looks
var _players: Dictionary[Node3D, int] = {}
var _since_trim_s := 0.0


func _ready() -> void:
	_open()


func _process(delta: float) -> void:
	if auto_advance:
		advance(delta)
	var viewers := _viewers()
	_solids.advance(viewers)
	for site: Site in _fires.sites.values():
		site.smoke.advance(site.local(viewers), time_s, delta)
	var camera := get_viewport().get_camera_3d()
	if camera:
		_show(camera.global_position, delta)
	_since_trim_s += delta
	if _since_trim_s > TRIM_S:
		_since_trim_s = 0.0
		for island in _fires.islands:
			island.trim()


func _exit_tree() -> void:
	_fires.jobs.drop()


func advance(seconds: float) -> void:
	if seconds >= 0.0 and is_finite(seconds):
		_open().advance(seconds)


## Lights the nearest sample and the nearest object, or all within a radius. Past a reach, its fire dies out.
## Returns false off the islands, or while a baked fire plays. On a client it only asks the host.
func ignite(x: float, z: float, radius_m := 0.0, height_m := 0.0, reach_m := 0.0) -> bool:
	return _add({"x": x, "z": z, "radius_m": radius_m, "height_m": height_m, "reach_m": reach_m})


## Dynamite: it lights all within its radius, however high.
func detonate(x: float, z: float, radius_m := 8.0, height_m := 0.0) -> bool:
	return _add({"x": x, "z": z, "radius_m": radius_m, "height_m": height_m, "dynamite": true})


## From now on nothing catches there, and objects go out.
func douse(x: float, z: float, radius_m: float) -> bool:
	return _add({"x": x, "z": z, "radius_m": radius_m, "water": true})


## In m/s, and degrees of the compass that it blows toward.
func set_wind(speed: float, bearing: float) -> void:
	if not net.is_client() and is_finite(speed + bearing):
		_fires.set_wind(maxf(speed, 0.0), bearing)


## Starts afresh from time 0. A baked fire costs no simulation, and cannot be added to.
func play_scenario(scenario_name: String, baked := false) -> bool:
	var number := scenario_names().find(scenario_name)
	if number < 0 or net.is_client():
		return false
	_fires.play(number, baked)
	return true


## Back to time 0, calm and unburnt.
func reset() -> void:
	if not net.is_client():
		_fires.clear()


## Shows another island, and drops what was loaded for the last. A camera that comes over one does this by itself.
## Returns a place to stand there, or Vector3.INF if there is no such island.
func travel(island: String) -> Vector3:
	var number := island_names().find(island)
	if number < 0:
		return Vector3.INF
	_go_to(_fires.islands[number])
	return _fires.islands[number].outline.landing


## Smoke and collision follow a player, as they do the camera. On a host, give the peer whose player it is.
func add_player(player: Node3D, peer := 0) -> void:
	if player:
		_players[player] = peer
		player.tree_exiting.connect(func() -> void: _players.erase(player), CONNECT_ONE_SHOT)


func island_names() -> PackedStringArray:
	return _open().islands.map(func(island: Island) -> String: return island.name)


func scenario_names() -> PackedStringArray:
	return _open().scenarios.map(func(one: Dictionary) -> String: return one.name)


## Its ignitions, water, guards and view, as the editor has them; empty if there is no such scenario.
func scenario(scenario_name: String) -> Dictionary:
	var number := scenario_names().find(scenario_name)
	return {} if number < 0 else _fires.scenarios[number].duplicate(true)


## Whether all that is near the viewers has been loaded.
func is_loaded() -> bool:
	var is_drawn := is_inside_tree() and get_viewport().get_camera_3d() != null
	return _solids != null and _solids.is_settled() and (not is_drawn or scenery != null and scenery.is_settled())


## Of the ground or the sea bed; 0 off the islands. While there is no viewer, it also loads the collision there.
func height_at(x: float, z: float) -> float:
	var number := _open().island_at(x, z)
	if number == Fires.NONE:
		return 0.0
	if _viewers().is_empty():
		_solids.load_at(number, x, z)
	return _fires.islands[number].height_at(x - _fires.islands[number].west, z - _fires.islands[number].north)


## The painted layer's value at the nearest sample; 0 off the islands.
func flammability_at(x: float, z: float) -> float:
	var number := _open().island_at(x, z)
	if number == Fires.NONE:
		return 0.0
	var sample := _sample(number, x, z)
	var region := _fires.islands[number].region_at(sample.y, sample.x)
	return region.flammability[region.index(sample.y, sample.x)]


## When the fire came to the nearest sample; INF if it has not.
func arrival_at(x: float, z: float) -> float:
	var number := _open().island_at(x, z)
	if not _fires.sites.has(number):
		return INF
	var sample := _sample(number, x, z)
	var arrival_s := _fires.sites[number].burn.arrival(sample.y, sample.x)
	return arrival_s if arrival_s <= time_s and arrival_s < Site.Burn.NEVER_S else INF


## When each object that has caught did, by its id, earliest first.
func object_ignitions() -> Dictionary:
	var caught := []
	for site: Site in _open().sites.values():
		if site.fire:
			site.fire.finish_tick()
		for index in site.burn.told:
			if site.burn.caught_s[index] <= time_s:
				caught.append([site.burn.caught_s[index], index, site.burn.objects.ids[index]])
	caught.sort()
	var times := {}
	for one: Array in caught:
		times[one[2]] = one[0]
	return times


## From 0 to 1, at a place or over the line from it to another.
func smoke_at(place: Vector3, to := Vector3.INF) -> float:
	var site := _site_under(place)
	if not site:
		return 0.0
	var origin := site.island.origin()
	var viewers := site.local(_viewers() if _viewers() else PackedVector3Array([place]))
	return site.smoke.density(place - origin, (to if to.is_finite() else place) - origin, viewers, time_s)


## 1 in clear air. Only smoke counts.
func visibility(from: Vector3, to: Vector3) -> float:
	return 1.0 - settings.smoke_hides * smoke_at(from, to)


## The share of its detection radius that a guard has there.
func detection_at(place: Vector3) -> float:
	return lerpf(1.0, settings.smoke_detection, smoke_at(place))


## The share of a player's health that a blast takes at a place. Call it when `exploded` is signalled.
func blast_harm(blast: Vector3, radius_m: float, place: Vector3) -> float:
	return maxf(1.0 - blast.distance_to(place) / radius_m, 0.0) * settings.blast_damage / 100.0


## From 0 to 1, which is in a blast, or in the flames of a fire at full intensity.
func heat_at(place: Vector3) -> float:
	var site := _site_under(place)
	return site.sources.heat_at(place - site.island.origin(), time_s) if site else 0.0


func _open() -> Fires:
	if not _fires:
		_fires = Fires.new(_folder())
		_fires.site_added.connect(_on_site)
		_net = Net.new(_fires, _place_of)
		_solids = Solids.new(_fires.islands, _has_fallen)
		_fires.cleared.connect(_solids.raise_all)
		_fires.started.connect(scenario_started.emit)
		_link = Link.new(_fires, _described_players, func() -> bool: return not _net.is_client())
		_link.edits.land_changed.connect(_on_land_edited)
		_link.edits.looks_changed.connect(_on_looks_edited)
		add_child(_link)
		add_child(_net)
		add_child(_solids)
	return _fires


## A scene that inherits the level's lies elsewhere, and one that is made local has no file.
func _folder() -> String:
	var own := scene_file_path.get_base_dir()
	return own if own and ResourceLoader.exists(own.path_join("level.res")) else "res://level"


func _add(spot: Dictionary) -> bool:
	spot.merge({"height_m": 0.0, "reach_m": 0.0, "dynamite": false, "water": false})
	for size: String in ["radius_m", "height_m", "reach_m"]:
		if not (spot[size] >= 0.0 and spot[size] < Fires.WIDEST_M):
			return false
	return _net.ask(spot) if net.is_client() else _fires.add(spot)


func _site_under(place: Vector3) -> Site:
	var number := _open().island_at(place.x, place.z)
	return _fires.sites.get(number)


func _sample(number: int, x: float, z: float) -> Vector2i:
	var island := _fires.islands[number]
	return Vector2i(island.nearest(x - island.west), island.nearest(z - island.north))


func _viewers() -> PackedVector3Array:
	var viewers := PackedVector3Array()
	if is_inside_tree() and get_viewport().get_camera_3d():
		viewers.append(get_viewport().get_camera_3d().global_position)
	for player in _players:
		viewers.append(player.global_position)
	for peer in _net.places:
		if peer not in _players.values():
			viewers.append(_net.places[peer])
	return viewers


func _place_of(peer: int) -> Vector3:
	var player: Node3D = _players.find_key(peer)
	if player or peer != multiplayer.get_unique_id():
		return player.global_position if player else _net.places.get(peer, Vector3.INF)
	return _viewers()[0] if _viewers() else Vector3.INF


## Those that the game has added, or else the camera; and then a host's clients.
func _described_players() -> Array[Dictionary]:
	var nodes: Array = _players.keys() if _players else [get_viewport().get_camera_3d()].filter(is_instance_valid)
	var poses := {}
	var described: Array[Dictionary] = []
	for node: Node3D in nodes:
		poses[str(node.name) if _players else "Player"] = node.global_transform
	for peer in _net.places:
		if peer not in _players.values():
			poses["Peer %d" % peer] = Transform3D(Basis(), _net.places[peer])
	for title: String in poses.keys().slice(0, Link.MOST_PLAYERS):
		var pose: Transform3D = poses[title]
		if pose.is_finite() and pose.origin.length() < Link.Entities.FURTHEST_M:
			var place := {"x": pose.origin.x, "z": pose.origin.z}
			place.bearing_deg = rad_to_deg(atan2(-pose.basis.z.x, pose.basis.z.z))
			described.append(place.merged({"id": described.size(), "name": title.left(Link.Entities.LONGEST_TEXT)}))
	return described


func _on_land_edited(island: Island, what: String, key: Vector2i) -> void:
	if what in ["height", "objects"]:
		_solids.refresh(_fires.islands.find(island))
	if scenery and scenery.island == island:
		scenery.refresh(what, key)
		if what == "objects":
			flames.follow(null)


func _on_looks_edited() -> void:
	if scenery:
		var island := scenery.island
		flames.follow(null)
		for part: Node in [scenery, flames]:
			remove_child(part)
			part.queue_free()
		_dress()
		scenery = Scenery.new(island, _fires.islands, _looks)
		add_child(scenery)


func _dress() -> void:
	_looks = Looks.new(_folder(), settings, _fires.models)
	flames = Flames.new(settings, _looks.billows, _looks.sounds)
	flames.announced.connect(_on_announced)
	add_child(flames)


func _show(eye: Vector3, delta: float) -> void:
	if not scenery or not scenery.island.covers(eye.x, eye.z):
		var number := _fires.island_at(eye.x, eye.z)
		if number != Fires.NONE or not scenery:
			_go_to(_fires.islands[maxi(number, 0)])
	var site: Site = _fires.sites.get(_fires.islands.find(scenery.island))
	scenery.advance(eye, site.burn if site else null, time_s)
	if site != flames.site:
		flames.follow(site)
	if site:
		flames.advance(eye, time_s, delta)


func _go_to(island: Island) -> void:
	if scenery and scenery.island == island:
		return
	if scenery:
		remove_child(scenery)
		scenery.queue_free()
		scenery.island.forget()
		_looks.forget_meshes()
	else:
		_dress()
	scenery = Scenery.new(island, _fires.islands, _looks)
	add_child(scenery)
	travelled.emit(island.name)


func _has_fallen(number: int, index: int) -> bool:
	return _fires.sites.has(number) and _fires.sites[number].burn.fell_s[index] <= time_s


func _on_site(site: Site, number: int) -> void:
	site.burn.caught.connect(_tell.bind(number, object_ignited))
	site.burn.went_out.connect(_tell.bind(number, object_burnt_out))
	site.burn.fell.connect(_tell.bind(number, object_collapsed))
	site.burn.exploded.connect(_on_exploded.bind(number))


func _tell(index: int, number: int, news: Signal) -> void:
	var island := _fires.islands[number]
	var shape := island.objects.shape(index)
	var place := Vector3(shape.x, island.objects.ground_m[index] + (shape.bottom + shape.top) / 2.0, shape.z)
	if news == object_collapsed:
		_solids.topple(number, index)
	if not _fires.is_catching_up:
		news.emit(island.objects.ids[index], island.origin() + place)


func _on_exploded(place: Vector3, radius_m: float, _time_s: float, number: int) -> void:
	if not _fires.is_catching_up:
		exploded.emit(_fires.islands[number].origin() + place, radius_m)


func _on_announced(id: int, intensity: float) -> void:
	var ids := flames.site.burn.objects.ids
	if id < ids.size():
		intensity_changed.emit(ids[id], intensity)
