extends RefCounted
## The world's settings, under the names that the editor's manual gives them.

# The fire's rules.
var midflame_share: float
var slope_wind_m_s: float
var max_length_to_breadth: float
var min_spread_m_s: float
var reach_fray: float
var reach_lobe: float
var tick_s: float
var catch_chance: float
var catch_range_m: float
var upwind_factor: float
var downwind_factor: float
var full_wind_m_s: float
var ground_intensity_m2: float
var grow_s: float
var die_s: float
var strong: float
var touch_m: float
var match_m: float
var fuse_s: float
var starved: float
var breach_share: float
var fail_share: float
var fall_s: float
var rubble_m: float
var climb_m_s: float
var crown_reach: float
var crown_chance: float
var ground_embers_ha: float
var tree_embers: float
var object_embers_s: float
var ember_loft: float
var ember_fall_m_s: float
var ember_scatter: float
var ember_catch: float
var gust_s: float
var gust_veer: float

# Its presentation.
var near_m: float
var middle_m: float
var far_m: float
var hysteresis_m: float
var near_particles: int
var middle_particles: int
var systems: int
var effects: int
var effect_s: float
var signal_s: float
var signal_change: float
var scan_parts: int
var scan_m: float
var front_low: float
var front_high: float
var front_pitch_m: float
var front_fires: int
var smoke_every_s: float
var smoke_pitch_m: float
var smoke_life_s: float
var smoke_radius_m: float
var smoke_growth_m_s: float
var smoke_rise_m_s: float
var smoke_drift: float
var smoke_fill_s: float
var smoke_hides: float
var smoke_detection: float
var heat_m: float
var heat_damage: float
var blast_s: float
var blast_damage: float

# The palette, by material.
var colour: PackedColorArray
var spread_m_s: PackedFloat64Array
var wind_response: PackedFloat64Array
var burn_s: PackedFloat64Array
var flame_height_m: PackedFloat64Array
var smoke_yield: PackedFloat64Array
var ember_yield: PackedFloat64Array
## A standard fuel's numbers, in the order of cell_ellipses.gd's `Rothermel`; none for a simple material.
var rothermel: Array

# The prototypes of plants.
var plant_height_m: PackedFloat64Array
var combustibility: PackedFloat64Array

# The `path` and the `scale` of the game's scenes: by a prefab's id, a prototype's index, and a marker's kind.
var prefab_scenes: Dictionary
var plant_scenes: Dictionary
var marker_scenes: Dictionary
