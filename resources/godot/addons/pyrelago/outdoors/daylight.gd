extends RefCounted
## The sun, the moon and the sky's colours for a place of the sun, as the editor has them. Colours are linear.

const LATITUDE := deg_to_rad(36.0)
const LOWEST_LIGHT := sin(deg_to_rad(5.0))
## The share of the sunlight that comes back off the ground.
const BOUNCE := 0.065
const MOONRISE_DEG := -4.0
## The sun's elevations, at which each of the colours below is given.
const ELEVATIONS_DEG: Array[float] = [-14.0, -4.0, 2.0, 9.0, 22.0, 54.0]
const DIRECT := [
	[0.13, 0.19, 0.34],
	[0.0, 0.0, 0.0],
	[3.2, 1.2, 0.36],
	[3.1, 1.8, 0.8],
	[2.25, 1.82, 1.28],
	[1.24, 1.13, 0.9],
]
const SKY := [
	[0.03, 0.05, 0.11],
	[0.15, 0.15, 0.29],
	[0.33, 0.3, 0.5],
	[0.26, 0.31, 0.5],
	[0.19, 0.3, 0.48],
	[0.14, 0.22, 0.36],
]
const ZENITH := [
	[0.0044, 0.0085, 0.025],
	[0.018, 0.033, 0.14],
	[0.049, 0.11, 0.37],
	[0.049, 0.18, 0.6],
	[0.041, 0.23, 0.79],
	[0.033, 0.22, 0.83],
]
const HORIZON := [
	[0.014, 0.029, 0.065],
	[0.11, 0.11, 0.26],
	[0.45, 0.31, 0.49],
	[0.5, 0.56, 0.85],
	[0.45, 0.74, 1.13],
	[0.45, 0.79, 1.24],
]
const GLOW := [
	[0.025, 0.049, 0.098],
	[0.22, 0.14, 0.26],
	[2.3, 0.72, 0.19],
	[2.08, 1.08, 0.49],
	[1.65, 1.29, 0.88],
	[0.79, 1.03, 1.29],
]

## The sun by day and the moon by night. It is held above the horizon, so that shadows have an end.
var toward_light: Vector3
var toward_disc: Vector3
var direct: Vector3
var sky: Vector3
var zenith: Vector3
## The horizon's colours away from the sun, and toward it.
var horizon: Vector3
var glow: Vector3


func _init(sun: Vector3) -> void:
	var elevation_deg := rad_to_deg(asin(sun.y))
	toward_disc = sun if elevation_deg > MOONRISE_DEG else -sun
	toward_light = Vector3(toward_disc.x, maxf(toward_disc.y, LOWEST_LIGHT), toward_disc.z).normalized()
	direct = _colour_at(DIRECT, elevation_deg)
	sky = _colour_at(SKY, elevation_deg)
	zenith = _colour_at(ZENITH, elevation_deg)
	horizon = _colour_at(HORIZON, elevation_deg)
	glow = _colour_at(GLOW, elevation_deg)


## Returns the direction of the sun at an hour of the equinox. It rises in the east at 6, and sets at 18.
static func sun_at(hour: float) -> Vector3:
	var angle := deg_to_rad(15.0 * (hour - 12.0))
	return Vector3(-sin(angle), cos(angle) * cos(LATITUDE), cos(angle) * sin(LATITUDE))


## Returns a linear colour as Godot's properties take it.
static func encoded(light: Vector3) -> Color:
	return Color(light.x, light.y, light.z).linear_to_srgb()


## Returns the light that comes from all round.
func ambient() -> Vector3:
	return sky + BOUNCE * direct


static func _colour_at(colours: Array, elevation_deg: float) -> Vector3:
	var above := clampi(ELEVATIONS_DEG.bsearch(elevation_deg), 1, ELEVATIONS_DEG.size() - 1)
	var share := clampf(inverse_lerp(ELEVATIONS_DEG[above - 1], ELEVATIONS_DEG[above], elevation_deg), 0.0, 1.0)
	var low: Array = colours[above - 1]
	var high: Array = colours[above]
	return Vector3(low[0], low[1], low[2]).lerp(Vector3(high[0], high[1], high[2]), share)
