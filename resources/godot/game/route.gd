extends Curve2D
## A route that is walked round and round, or there and back if it does not end where it starts.


func _init(corners: Array = []) -> void:
	var lap := corners.duplicate()
	if corners and corners[0] != corners[-1]:
		lap.reverse()
		lap = corners + lap.slice(1)
	for corner: Array in lap:
		add_point(Vector2(corner[0], corner[1]))


## Returns the x and z of someone who has walked this far.
func place(walked_m: float) -> Vector2:
	var lap_m := get_baked_length()
	return sample_baked(fmod(walked_m, lap_m)) if lap_m else get_point_position(0)


## Returns the rotation of someone who has walked this far, for a shape whose front is toward +z.
func facing(walked_m: float) -> Basis:
	var ahead := place(walked_m + 0.5) - place(walked_m)
	return Basis(Vector3.UP, atan2(ahead.x, ahead.y))
