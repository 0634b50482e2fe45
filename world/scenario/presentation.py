"""The settings for how a game shows a fire, and what that may cost. None of them changes what burns."""

from typing import Self

from pydantic import model_validator

from pyrelago.world.core.record import Record, integer_quantity, quantity


class PresentationSettings(Record):
    """The distances, pool sizes, smoke, damage and budgets with which a game shows a fire.

    docs/presentation.md explains them. They are exported with the level.
    """

    ascending_fields = (("near_m", "middle_m", "far_m"),)

    near_m: float = quantity(15.0, "Near", 1, 500, "m", help="Within it a fire has a light and a voice", decimals=1)
    middle_m: float = quantity(30.0, "Middle", 1, 500, "m", help="Within it a fire has particles", decimals=1)
    far_m: float = quantity(50.0, "Billboard", 1, 500, "m", help="Beyond it a fire is only simulated", decimals=1)
    hysteresis_m: float = quantity(
        2.0, "Hysteresis", 0, 50, "m", help="How much further off a fire must be to lose what it has", decimals=1
    )
    near_particles: int = integer_quantity(64, "Near particles", 1, 256, help="Of a fire in the near tier")
    middle_particles: int = integer_quantity(16, "Middle particles", 1, 256, help="Of a fire in the middle tier")

    systems: int = integer_quantity(128, "Systems", 1, 512, help="Particle systems in the pool")
    effects: int = integer_quantity(50, "Effects", 0, 200, help="The most explosions and clouds of dust at once")
    effect_s: float = quantity(4.0, "Effect", 0.5, 30, "s", help="How long one of those lasts", decimals=1)

    signal_s: float = quantity(0.15, "Interval", 0, 5, "s", help="The least time between a fire's announcements")
    signal_change: float = quantity(
        0.02, "Change", 0, 1, "×", help="Its intensity must have changed by more than this", decimals=3
    )

    scan_parts: int = integer_quantity(9, "Parts", 1, 64, help="The burn map is scanned one part a frame")
    scan_m: float = quantity(96.0, "Reach", 8, 500, "m", help="How far from the viewpoint it is scanned", decimals=0)
    front_low: float = quantity(0.01, "From", 0, 0.1, "×", help="The front is where the burn map is above this")
    front_high: float = quantity(0.99, "To", 0.3, 1, "×", help="The front is where the burn map is below this")
    front_pitch_m: float = quantity(2.8, "Pitch", 1, 20, "m", help="Between flames on the nearby front", decimals=1)
    front_fires: int = integer_quantity(192, "Fires", 0, 2000, help="The most places on the front that get flames")

    smoke_every_s: float = quantity(3.0, "Every", 1, 60, "s", help="Between a fire's chances of a volume", decimals=1)
    smoke_pitch_m: float = quantity(6.0, "Pitch", 2, 50, "m", help="Between places where ground smokes", decimals=1)
    smoke_life_s: float = quantity(60.0, "Life", 2, 180, "s", help="Until a volume has thinned away", decimals=0)
    smoke_radius_m: float = quantity(2.5, "Radius", 0.5, 20, "m", help="Of a new volume", decimals=1)
    smoke_growth_m_s: float = quantity(0.4, "Growth", 0, 3, "m/s", help="Of a volume's radius")
    smoke_rise_m_s: float = quantity(3.0, "Rise", 0, 10, "m/s", help="The fastest, over flames 1 m high")
    smoke_drift: float = quantity(0.6, "Drift", 0, 1, "×", help="Share of the wind at which a volume moves")
    smoke_fill_s: float = quantity(15.0, "Fill", 1, 600, "s", help="How long a room takes to fill", decimals=0)
    smoke_hides: float = quantity(0.8, "Hides", 0, 1, "×", help="Visibility lost at a volume's centre")
    smoke_detection: float = quantity(0.3, "Detection", 0, 1, "×", help="What is left of a guard's radius there")

    heat_m: float = quantity(3.0, "Reach", 0.1, 20, "m", help="Of a fire's heat, from its flames", decimals=1)
    heat_damage: float = quantity(15.0, "Heat", 0, 1000, "%/s", help="Health lost in full heat", decimals=0)
    blast_s: float = quantity(2.0, "Blast", 0.1, 30, "s", help="How long a blast's heat takes to die away", decimals=1)
    blast_damage: float = quantity(100.0, "Blast harm", 0, 1000, "%", help="Health lost at its centre", decimals=0)
    flame_damage: float = quantity(30.0, "Flames", 0, 1000, "%/s", help="And in the fluid's flames", decimals=0)

    fluid_m: float = quantity(96.0, "Width", 16, 256, "m", help="Of the square that the fluid covers", decimals=0)
    fluid_texels: int = integer_quantity(
        1024, "Texels", 64, 2048, help="A side of its fields, at best; velocity has half"
    )

    particle_budget: int = integer_quantity(5000, "Particles", 0, 200_000, help="The most that the game can afford")
    light_budget: int = integer_quantity(
        48, "Lights", 0, 512, help="The most that the game can afford; each has a voice"
    )
    draw_budget: int = integer_quantity(
        150, "Draws", 0, 2000, help="For fire, in a game that draws each system by itself"
    )
    signal_budget: int = integer_quantity(500, "Signals", 0, 100_000, "/s", help="The most that the game can afford")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not self.near_m <= self.middle_m <= self.far_m:
            raise ValueError("the tiers are out of order: near_m may not pass middle_m, nor that far_m")
        return self


PRESENTATION_GROUPS = {
    "near_m": "Tiers",
    "systems": "Pool",
    "signal_s": "Signals",
    "scan_parts": "Front",
    "smoke_every_s": "Smoke",
    "heat_m": "Damage",
    "fluid_m": "Fluid",
    "particle_budget": "Budget",
}
"""The heading of each group of settings, keyed by the group's first field."""
