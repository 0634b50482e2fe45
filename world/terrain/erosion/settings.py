"""`ErosionSettings`: how much water and weather wear the ground."""

from pyrelago.world.core.record import Record, integer_quantity, quantity


class ErosionSettings(Record):
    """The amounts of hydraulic and thermal erosion, and the size of what they make."""

    hydraulic: float = quantity(50.0, "Hydraulic", 0, 100, "%", help="How deep running water cuts", decimals=0)
    gully_spacing_m: float = quantity(
        120.0, "Gullies", 4, 1000, "m", help="About how far apart the largest gullies are", decimals=0
    )
    fans: float = quantity(
        50.0, "Fans", 0, 100, "%", help="The share of the water's load that settles in fans and valleys", decimals=0
    )
    thermal: float = quantity(30.0, "Thermal", 0, 100, "%", help="How far steep rock crumbles into scree", decimals=0)
    talus_deg: float = quantity(36.0, "Talus", 10, 70, "°", help="The steepest slope that scree rests on", decimals=0)
    seed: int = integer_quantity(0, "Seed", 0, 999_999, help="Another seed gives other gullies")
