extends RefCounted
## Applies the editor's edits to the running level. What has burnt stays burnt, and the fire goes on over the new data.

## Emitted when something that is drawn or collided with changes. `what` is a layer's name, "water_mesh", "plants",
## "objects", "ground" or "overview".
signal land_changed(island: Island, what: String, key: Vector2i)
## Emitted when the settings, the palette or a model that may be in use changes.
signal assets_changed
## Emitted when an island's markers change.
signal markers_changed(island: Island)

const Files := preload("../data/files.gd")
const Island := preload("../data/island.gd")
const Weather := preload("../solver/weather.gd")
const WorldFires := preload("../world_fires.gd")

var _fires: WorldFires


func _init(fires: WorldFires) -> void:
	_fires = fires


## Applies one piece of the level. The editor's manual of the live link lists the pieces' names.
func apply_piece(piece: String, stamp: String, data: Dictionary) -> void:
	var path := piece.split("/")
	var is_new := not _fires.stamps.has(piece)
	_fires.flush()
	_fires.stamps[piece] = stamp
	_fires.is_edited = _fires.is_edited or not is_new
	match path[0]:
		"settings":
			Files.fill(_fires.settings, data)
			for number in _fires.island_fires:
				_fires.island_fires[number].rebuild_hazards()
			assets_changed.emit()
		"scenarios":
			_apply_scenarios(data.scenarios)
		"models", "textures":
			_fires.art[piece] = data
			if not is_new:
				assets_changed.emit()
		"markers":
			var island := _fires.islands[_island_number(path[1])]
			island.markers = data.markers
			markers_changed.emit(island)
		"ground":
			var island := _fires.islands[_island_number(path[1])]
			island.ground = data.ground
			land_changed.emit(island, "ground", Vector2i.ZERO)
		"islands":
			var number := _island_number(path[1])
			_apply_island_piece(
				number, path[2], Vector2i(int(path[4]), int(path[3])) if path.size() > 3 else Vector2i.ZERO, data
			)
			if path[2] == "objects":
				_fires.digest = (_fires.stamps[piece] + _fires.digest).sha256_text().left(16)


## Starts a scenario by name, simulated and not baked.
func play(scenario: String) -> void:
	var number := _fires.scenarios.find_custom(func(one: Dictionary) -> bool: return one.name == scenario)
	if number >= 0:
		_fires.play(number, false)


func _island_number(id: String) -> int:
	return _fires.islands.find_custom(func(one: Island) -> bool: return one.id == id)


## Replaces the scenarios. A change to the weather of the one that is playing takes effect at once; with none playing,
## so does a change to any.
func _apply_scenarios(scenarios: Array) -> void:
	var old := {}
	for one: Dictionary in _fires.scenarios:
		old[one.name] = one
	var at := old.keys().find(_fires.playing)
	var names := scenarios.map(func(one: Dictionary) -> String: return one.name)
	if at >= 0 and names.size() == old.size() and _fires.playing not in names:  # it was renamed
		old[names[at]] = old[_fires.playing]
		_fires.playing = names[at]
	for one: Dictionary in scenarios:
		var before: Dictionary = old.get(one.name, Weather.CALM)
		var differs := ["wind_keys", "gusts", "dryness", "pace"].any(
			func(field: String) -> bool: return one[field] != before[field]
		)
		if differs and (one.name == _fires.playing or not _fires.playing):
			_fires.set_weather(one)
	_fires.scenarios = scenarios


func _apply_island_piece(number: int, what: String, key: Vector2i, data: Dictionary) -> void:
	var island := _fires.islands[number]
	var island_fire: WorldFires.IslandFire = _fires.island_fires.get(number)
	var live := island_fire.live if island_fire else null
	var copies: Array = [island, live.island] if live else [island]
	if what == "overview":
		for copy: Island in copies:
			copy.edit_overview(data)
	elif what == "objects":
		for copy: Island in copies:
			copy.edit_objects(data)
		if island_fire:
			island_fire.reload_objects()
	else:
		var rows := island.edit_region(key, data)
		if live:
			live.island.edit_region(key, data)
		if rows.x >= rows.y:
			return
		if live and what not in ["plants", "water", "water_mesh", "holes"]:
			var rect := island.rect_of(key)
			live.revise(Rect2i(rect.position.x, rows.x, rect.size.x, rows.y - rows.x), _fires.time_s)
	land_changed.emit(island, what, key)
