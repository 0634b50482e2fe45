extends RigidBody3D
## A stick of dynamite, thrown from the player's eyes.

const Level := preload("../addons/pyrelago/level.gd")
const THROW_M_S := 15.0
const FUSE_S := 2.5
const BLAST_M := 8.0
const SIZE := Vector3(0.08, 0.3, 0.08)

var _level: Level
var _age_s := 0.0


func _init(level: Level, eyes: Transform3D) -> void:
	_level = level
	transform = eyes.translated_local(0.8 * Vector3.FORWARD)
	linear_velocity = THROW_M_S * (0.25 * Vector3.UP - eyes.basis.z)
	angular_velocity = 8.0 * eyes.basis.x
	continuous_cd = true
	var collider := CollisionShape3D.new()
	var stick := CSGBox3D.new()
	var paint := StandardMaterial3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.set(&"size", SIZE)
	paint.albedo_color = Color.FIREBRICK
	stick.size = SIZE
	stick.material = paint
	add_child(collider)
	add_child(stick)


func _physics_process(delta: float) -> void:
	_age_s += delta
	if _age_s > FUSE_S:
		_level.detonate(
			position.x, position.z, BLAST_M, maxf(position.y - _level.height_at(position.x, position.z), 0.0)
		)
		queue_free()
