extends CharacterBody3D
## A first-person player, whom heat and blasts hurt, and smoke blinds.

const Level := preload("../addons/pyrelago/level.gd")
const WALK_M_S := 4.0
const RUN_M_S := 9.0
const FLYING_FACTOR := 8.0
const JUMP_M_S := 5.0
const RADIANS_PER_PIXEL := 0.003
const HEALING_S := 30.0
const SIGHT_M := 20.0
const SENSING_S := 0.25
## How far under the surface of the sea, a river or a lake the feet of a swimmer are.
const SWIMMING_M := 1.0
## A player who falls through a hole is put back at this depth under the sea and its bed.
const OUT_OF_WORLD_M := 100.0
const WAIST := 0.8 * Vector3.UP

var level: Level:
	set(value):
		level = value
		level.exploded.connect(_on_exploded)
var flying := false
var health := 1.0
var visibility := 1.0

var _start := Vector3.ZERO
## Whether the player stands above the ground, and must not fall until what is underfoot has been loaded.
var _is_held_up := false
## Whether the player has gone down through a hole, so that only collision holds them up.
var _is_underground := false
var _since_sensing_s := 0.0

@onready var eyes: Camera3D = $Eyes


func _physics_process(delta: float) -> void:
	var way := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized()
	way *= RUN_M_S if Input.is_physical_key_pressed(KEY_SHIFT) else WALK_M_S
	_is_held_up = _is_held_up and not level.is_loaded()
	if flying:
		position += eyes.global_basis * way * FLYING_FACTOR * delta
	elif not _is_held_up:
		velocity = basis * way + Vector3(0.0, velocity.y, 0.0) + get_gravity() * delta
		move_and_slide()
	_keep_footing()
	_since_sensing_s += delta
	if _since_sensing_s > SENSING_S:
		_sense(_since_sensing_s)
		_since_sensing_s = 0.0


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := (event as InputEventMouseMotion).relative * RADIANS_PER_PIXEL
		rotate_y(-turn.x)
		eyes.rotation.x = clampf(eyes.rotation.x - turn.y, -1.5, 1.5)


## Puts the player at a place, or on the ground if that is higher, at full health. It is then the place to respawn.
func stand_at(place: Vector3, bearing_deg: float) -> void:
	var ground_m := maxf(level.height_at(place.x, place.z), _water_height_at(place))
	_is_held_up = place.y > ground_m + 0.05
	_is_underground = false
	_start = Vector3(place.x, maxf(place.y, ground_m), place.z)
	position = _start
	rotation.y = -deg_to_rad(bearing_deg)
	velocity = Vector3.ZERO
	health = 1.0


## Returns the point that the player looks at, or Vector3.INF if nothing is within reach.
func aim(reach_m: float) -> Vector3:
	var ray := PhysicsRayQueryParameters3D.create(eyes.global_position, eyes.to_global(reach_m * Vector3.FORWARD))
	ray.exclude = [get_rid()]
	return get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.INF)


## Keeps the player on the ground without waiting for its collision, or afloat; but a hole lets them through.
func _keep_footing() -> void:
	var ground_m := level.height_at(position.x, position.z)
	if level.land.is_hole(position.x, position.z):
		_is_underground = position.y < ground_m + 0.05
	else:
		_is_underground = _is_underground and position.y < ground_m - 0.5
	var floor_m := -INF if _is_underground else maxf(ground_m, _water_height_at(position) - SWIMMING_M)
	if position.y < floor_m - 0.05 or is_on_floor():
		position.y = maxf(position.y, floor_m - 0.05)
		velocity.y = JUMP_M_S if Input.is_physical_key_pressed(KEY_SPACE) else 0.0
	if position.y < minf(ground_m, 0.0) - OUT_OF_WORLD_M and not flying:
		var is_start_open := level.land.is_hole(_start.x, _start.z)
		stand_at(level.travel(level.island_name) if is_start_open else _start, -rotation_degrees.y)


## Returns the height of a river or a lake, or else of the sea.
func _water_height_at(place: Vector3) -> float:
	return maxf(level.land.water_height_at(place.x, place.z), 0.0)


func _sense(elapsed_s: float) -> void:
	var harm := level.heat_at(position + WAIST) * level.settings.heat_damage / 100.0
	visibility = level.visibility(eyes.global_position, eyes.global_position - SIGHT_M * basis.z)
	_hurt(elapsed_s * (harm if harm else -1.0 / HEALING_S))


func _on_exploded(place: Vector3, radius_m: float) -> void:
	_hurt(level.blast_harm(place, radius_m, position + WAIST))


func _hurt(share: float) -> void:
	health = minf(health - share, 1.0)
	if health <= 0.0:
		stand_at(_start, -rotation_degrees.y)


static func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
