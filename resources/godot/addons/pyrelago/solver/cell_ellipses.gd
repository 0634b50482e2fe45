extends RefCounted
## Works out each cell's spread ellipse from its fuel, wind and slope.

## The numbers of a standard fuel.
enum Rothermel { MIDFLAME_SHARE, WIND_COEFFICIENT, WIND_EXPONENT, SLOPE_COEFFICIENT, WIND_LIMIT_M_S }

const Island := preload("../data/island.gd")
const Region := preload("../data/region.gd")
const Settings := preload("../data/settings.gd")
const Tick := preload("tick.gd")
const Walls := preload("walls.gd")
## Takes the place of `min_spread_m_s` for a standard fuel. It only keeps the time to cross a cell finite.
const MIN_STANDARD_SPREAD_M_S := 1e-12

var _island: Island
var _overview: Island.Overview
var _tick: Tick
var _settings: Settings
var _walls: Walls


## With no `walls`, no building bends the wind.
func _init(island: Island, walls: Walls, tick: Tick) -> void:
	_walls = walls
	_island = island
	_overview = island.overview
	_tick = tick
	_settings = tick.settings


## Returns a sample's rate of spread on level ground in calm air, at the scenario's pace; 0 where nothing burns.
func calm_m_s(row: int, column: int) -> float:
	if not _island.has_sample(row, column):
		return 0.0
	var region := _island.region_at(row, column)
	return _calm_at(region, region.index(row, column)) * _tick.weather.pace


## Returns how long a sample burns.
func burn_s(row: int, column: int) -> float:
	var region := _island.region_at(row, column)
	return _settings.burn_s[region.material[region.index(row, column)]]


## Returns the east and south of a sample's wind in this tick, with hills, standing buildings and painted wind. Vectors
## round to 32 bits, as the editor's do.
func wind(region: Region, row: int, column: int) -> PackedFloat64Array:
	var at := region.index(row, column)
	var flow := _hill_flow(row, column)
	if _walls and region.bend and not _walls.has_fallen(region.bent_by[at]):
		var bend := region.bend[at]
		var from_east := Vector4(bend.x, bend.x, bend.z, bend.z) * Vector4(flow.x, flow.y, flow.x, flow.y)
		flow = from_east + Vector4(bend.y, bend.y, bend.w, bend.w) * Vector4(flow.z, flow.w, flow.z, flow.w)
	var painted := region.wind[at] if region.wind else Vector3.ZERO
	return _tick.wind(Vector2(painted.x, painted.y) * painted.z, flow * (1.0 - painted.z))


## Returns the seconds that a cell takes to cross, and its drift to the east and the south; zero where nothing burns.
func ellipse(row: int, column: int) -> Vector3:
	if not _island.has_sample(row, column):
		return Vector3.ZERO
	var region := _island.region_at(row, column)
	var at := region.index(row, column)
	var calm := _calm_at(region, at)
	if not calm:
		return Vector3.ZERO
	var local := wind(region, row, column)
	var fuel: PackedFloat64Array = _settings.rothermel[region.material[at]]
	if fuel:
		return rothermel_ellipse(fuel, calm, local, _slope(region, at, row, column, 1.0))
	var slope := _slope(region, at, row, column, _settings.slope_wind_m_s)
	var east := _settings.midflame_share * local[0] + slope.x
	var south := _settings.midflame_share * local[1] + slope.y
	return spread_ellipse(calm, _settings.wind_response[region.material[at]], east, south)


## Returns a simple material's cost and drift, from its fuel and the east and south of its effective wind.
func spread_ellipse(calm: float, response: float, east: float, south: float) -> Vector3:
	var push := sqrt(east * east + south * south)
	return _ellipse_of(calm * (1.0 + response * push), push, east, south)


## Returns a standard fuel's cost and drift, from the wind at 10 m. The wind and slope factors are added as vectors that
## lie on the slope.
func rothermel_ellipse(fuel: PackedFloat64Array, calm: float, local: PackedFloat64Array, gradient: Vector2) -> Vector3:
	var coefficient := fuel[Rothermel.WIND_COEFFICIENT]
	var exponent := fuel[Rothermel.WIND_EXPONENT]
	var wind_x := fuel[Rothermel.MIDFLAME_SHARE] * local[0]
	var wind_z := fuel[Rothermel.MIDFLAME_SHARE] * local[1]
	var midflame_m_s := _length_on_slope(wind_x, wind_z, gradient)
	var per_wind := coefficient * pow(midflame_m_s, exponent) / midflame_m_s if midflame_m_s else 0.0
	var rise_squared := gradient.x * gradient.x + gradient.y * gradient.y
	var per_rise := fuel[Rothermel.SLOPE_COEFFICIENT] * sqrt(rise_squared / (1.0 + rise_squared))
	var east := per_wind * wind_x + per_rise * gradient.x
	var south := per_wind * wind_z + per_rise * gradient.y
	var factor := _length_on_slope(east, south, gradient)
	var projection := sqrt(east * east + south * south) / factor if factor else 1.0
	var effective_m_s := pow(factor / coefficient, 1.0 / exponent)
	if effective_m_s > fuel[Rothermel.WIND_LIMIT_M_S]:
		effective_m_s = fuel[Rothermel.WIND_LIMIT_M_S]
		factor = coefficient * pow(effective_m_s, exponent)
	return _ellipse_of(calm * (1.0 + factor) * projection, effective_m_s, east, south)


## Returns the cost and drift, at the scenario's pace, of a fire whose head goes toward this east and south.
func _ellipse_of(head_m_s: float, effective_m_s: float, east: float, south: float) -> Vector3:
	var paced_m := _island.spacing_m / _tick.weather.pace
	var length := sqrt(east * east + south * south)
	if not length:
		return Vector3(paced_m / head_m_s, 0.0, 0.0)
	var ratio := 0.936 * exp(0.2566 * effective_m_s) + 0.461 * exp(-0.1548 * effective_m_s) - 0.397  # Anderson (1983)
	ratio = clampf(ratio, 1.0, _settings.max_length_to_breadth)
	var eccentricity := sqrt(ratio * ratio - 1.0) / ratio
	var cost := paced_m / (head_m_s * (1.0 - eccentricity))
	var drift := cost * eccentricity / length
	return Vector3(cost, drift * east, drift * south)


static func _length_on_slope(east: float, south: float, gradient: Vector2) -> float:
	var up := east * gradient.x + south * gradient.y
	return sqrt(east * east + south * south + up * up)


func _calm_at(region: Region, at: int) -> float:
	var material := region.material[at]
	var rate := Tick.f32(_settings.spread_m_s[material] * _tick.weather.dryness * region.flammability[at])
	var least := MIN_STANDARD_SPREAD_M_S if _settings.rothermel[material] else _settings.min_spread_m_s
	return rate if region.height[at] > 0.0 and rate >= least else 0.0


## Returns the ground's gradient at a sample, times a factor. At the island's edge the rise is taken from one side.
func _slope(region: Region, at: int, row: int, column: int, factor: float) -> Vector2:
	var width := region.columns + 2 * Region.MARGIN
	var height := region.height
	var rise := Vector2(height[at + 1] - height[at - 1], height[at + width] - height[at - width])
	var per_rise := factor / _island.spacing_m
	var across := 0.5 if column > 0 and column < _island.columns - 1 else 1.0
	var down := 0.5 if row > 0 and row < _island.rows - 1 else 1.0
	return Vector2(rise.x * across * per_rise, rise.y * down * per_rise)


func _hill_flow(row: int, column: int) -> Vector4:
	var hills := _overview.hills
	var width := _overview.hill_columns
	var down := minf(float(row) / _overview.hill_step, _overview.hill_rows - 1)
	var across := minf(float(column) / _overview.hill_step, width - 1)
	var above := int(down) * width + int(across)
	var below := above + width if int(down) + 1 < _overview.hill_rows else above
	var east := int(int(across) + 1 < width)
	var upper := hills[above] + (hills[above + east] - hills[above]) * fmod(across, 1.0)
	var lower := hills[below] + (hills[below + east] - hills[below]) * fmod(across, 1.0)
	return upper + (lower - upper) * fmod(down, 1.0)
