extends RefCounted
## A request for a way round the fire, and later its answer.

## Emitted once, with this object, in a later frame than that of the request.
signal finished(path: RefCounted)

var from: Vector3
var to: Vector3
var speed_m_s: float
## "pending", and then "safe", "escape", "no_way", "too_far", "busy", "off" or "invalid". The manual explains them.
var status := "pending"
## The ends of the way's straight legs, in world space. It is empty unless the status is "safe" or "escape".
var points := PackedVector3Array()
