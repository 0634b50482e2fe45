extends MultiMeshInstance3D
## A scenario's crowds and herds, who walk their routes as the editor has them, and are reported to a linked editor.

const Level := preload("../addons/pyrelago/level.gd")
const Route := preload("route.gd")
## Each is moved this often, and each frame moves its share.
const STEP_S := 0.1
const SIZES := {"people": Vector3(0.5, 1.75, 0.3), "sheep": Vector3(0.5, 0.8, 1.0), "deer": Vector3(0.35, 1.2, 1.1)}
const LARGE := Vector3(0.7, 1.45, 1.8)
const COATS := {"people": Color("b5523b"), "sheep": Color("f0ebe0")}

var _level: Level
var _crowds: Array = []
var _members: Array[Member] = []
var _turn := 0


## One person or animal of a crowd.
class Member:
	var kind: String
	var route: Route
	var start_m: float
	var speed_m_s: float
	var offset: Vector2


func _init(level: Level) -> void:
	_level = level
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = BoxMesh.new()
	material_override = StandardMaterial3D.new()
	material_override.vertex_color_use_as_albedo = true
	material_override.vertex_color_is_srgb = true
	level.link.synced.connect(_respawn)
	level.scenario_started.connect(_respawn.unbind(1))


func _process(delta: float) -> void:
	for _count in mini(ceili(_members.size() * delta / STEP_S), _members.size()):
		_turn = (_turn + 1) % _members.size()
		_move(_turn, _members[_turn])


func _respawn() -> void:
	var crowds: Array = _level.scenario(_level.playing).get("crowds", [])
	if crowds == _crowds:
		return
	for id in _members.size():
		_level.link.entities.remove(_members[id].kind, id)
	_crowds = crowds
	_members.clear()
	for crowd: Dictionary in crowds:
		_add(crowd)
	multimesh.instance_count = _members.size()
	for id in _members.size():
		multimesh.set_instance_color(id, COATS.get(_members[id].kind, Color("7a4a2b")))
		if _members[id].kind == "people":
			_level.link.entities.label("people", id, "Person %d" % (id + 1))


func _add(crowd: Dictionary) -> void:
	var route := Route.new(crowd.route)
	for _count: int in crowd.count:
		var member := Member.new()
		member.kind = crowd.kind
		member.route = route
		member.start_m = randf() * route.get_baked_length()
		member.speed_m_s = crowd.speed_m_s * randf_range(0.8, 1.2)
		member.offset = Vector2.from_angle(randf() * TAU) * crowd.spread_m * sqrt(randf())
		_members.append(member)


func _move(id: int, member: Member) -> void:
	var walked_m := member.start_m + member.speed_m_s * _level.time_s
	var flat := member.route.place(walked_m) + member.offset
	var size: Vector3 = SIZES.get(member.kind, LARGE)
	var place := Vector3(flat.x, maxf(_level.height_at(flat.x, flat.y), 0.0) + size.y / 2.0, flat.y)
	multimesh.set_instance_transform(id, Transform3D(member.route.facing(walked_m).scaled_local(size), place))
	_level.link.entities.move(member.kind, id, place)
