"""The fire settings and memory budgets that are saved with a world."""

from pydantic import Field, field_validator

from pyrelago.world.core.record import Record, quantity

_TICKS_S = (0.25, 0.5, 1.0)


class FireSettings(Record):
    """The constants of the fire's rules, which docs/fire-model.md sets out. They are exported with the level."""

    midflame_share: float = quantity(
        0.4, "Midflame share", 0, 1, "×", help="Share of the wind that a simple material's flames feel"
    )
    slope_wind_m_s: float = quantity(
        3.0, "Slope wind", 0, 20, "m/s", help="The uphill wind that a 45° slope acts as, on a simple material"
    )
    max_length_to_breadth: float = quantity(8.0, "Longest ellipse", 1, 8, "×", help="Cap on length over breadth")
    min_spread_m_s: float = quantity(
        0.002,
        "Least spread",
        0.001,
        1,
        "m/s",
        help="A simple material whose calm rate is below this does not burn",
        decimals=3,
    )
    reach_fray: float = quantity(0.4, "Fray", 0, 2, "×", help="A fire dies out within this share beyond its reach")
    reach_lobe: float = quantity(0.3, "Lobe", 0.01, 2, "×", help="Width of that edge's lobes, as a share of the reach")
    tick_s: float = Field(
        0.5, description="The time between an object's tries", json_schema_extra={"enum": [*_TICKS_S]}
    )

    catch_chance: float = quantity(0.3, "Chance", 0, 1, "×", help="Of one try, between objects that touch")
    catch_range_m: float = quantity(2.5, "Range", 0.1, 20, "m", help="How far a try reaches, surface to surface")
    upwind_factor: float = quantity(0.3, "Upwind", 0, 10, "×", help="Scales a try straight into a full wind")
    downwind_factor: float = quantity(2.0, "Downwind", 0, 10, "×", help="Scales a try straight down a full wind")
    full_wind_m_s: float = quantity(10.0, "Full wind", 0.1, 60, "m/s", help="Less wind counts in proportion")
    ground_intensity_m2: float = quantity(
        0.1, "Ground's heat", 0, 10, "/m²", help="The intensity with which each m² of burning ground tries objects"
    )
    grow_s: float = quantity(20.0, "Growth", 0.1, 600, "s", help="From catching to full intensity", decimals=1)
    die_s: float = quantity(20.0, "Dying", 0.1, 600, "s", help="From the end of the fuel until it is out", decimals=1)
    strong: float = quantity(0.6, "Strong", 0.01, 1, "×", help="The intensity that throws embers and lights the ground")
    touch_m: float = quantity(1.0, "Touch", 0, 10, "m", help="How far a strong object lights the ground")
    match_m: float = quantity(0.5, "Match", 0, 10, "m", help="How near an object must be for an ignition to light it")
    fuse_s: float = quantity(2.0, "Fuse", 0.5, 600, "s", help="From a keg's catching to its blast", decimals=1)

    starved: float = quantity(0.2, "Starved", 0.01, 1, "×", help="The most intensity in a closed room")
    breach_share: float = quantity(0.2, "Breach", 0, 1, "×", help="Share of its fuel at which a wall or roof opens")
    fail_share: float = quantity(0.75, "Failure", 0.01, 1, "×", help="Share of its fuel at which a part gives way")
    fall_s: float = quantity(1.0, "Fall", 0.5, 10, "s", help="How long a part takes to come down", decimals=1)
    rubble_m: float = quantity(0.5, "Rubble", 0.05, 5, "m", help="The height of a part that has fallen")

    tree_least_m: float = quantity(3.0, "Tree", 0.25, 60, "m", help="A plant this tall has a crown that passes fire on")
    climb_m_s: float = quantity(0.8, "Climb", 0.01, 20, "m/s", help="Of flame up a plant whose combustibility is 1")
    crown_reach: float = quantity(0.7, "Crown reach", 0, 1.5, "×", help="Trunk to trunk, as a share of a tree's height")
    crown_chance: float = quantity(0.5, "Crown chance", 0, 10, "×", help="Of a crown's one try, at no distance")

    ground_embers_ha: float = quantity(1.5, "From ground", 0, 1000, "/ha", help="Embers from ground of yield 1")
    tree_embers: float = quantity(0.03, "From a tree", 0, 1, "×", help="A tree's chance of one, at combustibility 1")
    object_embers_s: float = quantity(0.08, "From an object", 0, 1, "/s", help="At yield 1 and full intensity")
    ember_loft: float = quantity(2.0, "Loft", 0, 20, "×", help="The most that it rises, as a share of the flames' top")
    ember_fall_m_s: float = quantity(3.0, "Sinking", 0.5, 50, "m/s", help="How fast an ember comes down", decimals=1)
    ember_scatter: float = quantity(0.35, "Scatter", 0, 2, "×", help="The most that it strays, as a share of its way")
    ember_catch: float = quantity(0.8, "Catching", 0, 1, "×", help="Its chance on an object whose flammability is 1")

    gust_s: float = quantity(15.0, "Gust", 1, 600, "s", help="The time from one gust or lull to the next", decimals=0)
    gust_veer: float = quantity(0.6, "Veer", 0, 2, "×", help="How much of a gust blows across the wind")
    hill_bend: float = quantity(1.0, "Hills", 0, 2, "×", help="How far hills bend the wind; 0 is not at all")
    air_depth_m: float = quantity(90.0, "Air depth", 10, 2000, "m", help="Of the air that hills squeeze", decimals=0)
    hill_span_m: float = quantity(
        800.0, "Hill span", 20, 5000, "m", help="The air's top follows the ground's mean over this width", decimals=0
    )

    @field_validator("tick_s")
    @classmethod
    def _check_tick(cls, tick_s: float) -> float:
        """Allow only ticks whose times are exact in binary."""
        if tick_s not in _TICKS_S:
            raise ValueError("it must be 0.25, 0.5 or 1")
        return tick_s


FIRE_SETTING_GROUPS = {
    "midflame_share": "Ground",
    "catch_chance": "Objects",
    "starved": "Buildings",
    "tree_least_m": "Plants",
    "ground_embers_ha": "Embers",
    "gust_s": "Wind",
}
"""The heading of each group of settings, keyed by the group's first field."""


class MemoryBudgets(Record):
    """The memory of the machine that the level is meant to run on."""

    gpu_gb: float = quantity(8.0, "GPU", 0.1, 64, "GB", help="The graphics card's memory", decimals=1)
    ram_gb: float = quantity(16.0, "RAM", 0.1, 256, "GB", help="The machine's main memory", decimals=1)
