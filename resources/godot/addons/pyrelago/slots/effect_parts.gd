extends RefCounted
## Starts, stops, dims and sizes the particles, sounds, lights and meshes in an instance of one of the game's effects.

## A node that is scaled to nothing has no inverse.
const LEAST_SCALE := 0.001

## How long the particles may live on once they are stopped.
var linger_s := 0.0
var has_light := false

var _parts: Array[Part] = []


## One node, with the values that its scene gave it. The game may free the node.
class Part:
	var node: Node3D
	## Its amount ratio, volume, energy, opacity or scale.
	var full: Variant
	## The least and the greatest scale of its particles, unless those follow the node's own.
	var particle_scales := Vector2.ZERO


## If `sizes_particles`, each emitter gets a process material of its own.
func _init(root: Node3D, sizes_particles: bool) -> void:
	for node: Node3D in [root] + root.find_children("", "Node3D", true, false):
		var part := Part.new()
		part.node = node
		if node is GPUParticles3D or node is CPUParticles3D:
			_read_emitter(part, sizes_particles)
		elif node is AudioStreamPlayer3D:
			part.full = node.volume_linear
			node.autoplay = false
			node.finished.connect(node.play)
		elif node is Light3D:
			part.full = node.light_energy
			has_light = true
		elif node is GeometryInstance3D:
			part.full = node.scale
		if part.full != null:
			_parts.append(part)


## Starts the particles afresh, and the sounds. Each sound starts at a place of its own, so that copies do not ring.
func start() -> void:
	for node in _nodes():
		if node is GPUParticles3D or node is CPUParticles3D:
			node.restart()
		elif node is AudioStreamPlayer3D and node.stream and DisplayServer.get_name() != "headless":
			node.play(randf() * node.stream.get_length())


## Stops new particles. Those that there are live on.
func stop_emitting() -> void:
	for node in _nodes():
		if node is GPUParticles3D or node is CPUParticles3D:
			node.emitting = false


## Stops the sounds. Returns whether any was playing.
func silence() -> bool:
	var was_playing := false
	for node in _nodes():
		if node is AudioStreamPlayer3D:
			was_playing = was_playing or node.playing
			node.stop()
	return was_playing


## Scales everything by an intensity and a fade. Particles take no fade, since they come and go by themselves.
func dim(intensity: float, fade: float) -> void:
	for part in _parts:
		if not is_instance_valid(part.node):
			continue
		var node := part.node
		if node is GPUParticles3D:
			node.amount_ratio = part.full * sqrt(intensity)
		elif node is CPUParticles3D:
			node.color.a = part.full * sqrt(intensity)  # a change to its amount would restart it
		elif node is AudioStreamPlayer3D:
			node.volume_linear = maxf(part.full * intensity * fade, LEAST_SCALE * LEAST_SCALE)
		elif node is Light3D:
			node.light_energy = part.full * intensity * fade
		else:
			node.scale = part.full * maxf(sqrt(intensity) * fade, LEAST_SCALE)


## Scales each particle. Godot scales only the places and speeds of particles that are not in local coordinates.
func size_particles(factor: float) -> void:
	for part in _parts:
		if part.particle_scales and is_instance_valid(part.node):
			var scales := factor * part.particle_scales
			if part.node is CPUParticles3D:
				part.node.scale_amount_min = scales.x
				part.node.scale_amount_max = scales.y
			else:
				part.node.process_material.scale_min = scales.x
				part.node.process_material.scale_max = scales.y


func _read_emitter(part: Part, sizes_particles: bool) -> void:
	var node := part.node
	node.emitting = false
	part.full = node.amount_ratio if node is GPUParticles3D else node.color.a
	if node.speed_scale > 0.0:
		linger_s = maxf(linger_s, node.lifetime / node.speed_scale)
	if not sizes_particles or node.local_coords:
		return
	if node is CPUParticles3D:
		part.particle_scales = Vector2(node.scale_amount_min, node.scale_amount_max)
	elif node.process_material is ParticleProcessMaterial:
		node.process_material = node.process_material.duplicate()
		part.particle_scales = Vector2(node.process_material.scale_min, node.process_material.scale_max)


func _nodes() -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	for part in _parts:
		if is_instance_valid(part.node):
			nodes.append(part.node)
	return nodes
