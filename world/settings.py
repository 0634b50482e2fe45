"""The settings that are saved with a world."""

from pyrelago.world.record import Record, quantity


class FireSettings(Record):
    """How wind and slope shape a ground fire. These are exported with the level."""

    midflame_share: float = quantity(0.4, "Midflame share", 0, 1, "×", help="Share of the wind felt at flame height")
    slope_wind_m_s: float = quantity(
        3.0, "Slope wind", 0, 20, "m/s", help="The uphill wind, at flame height, that a 45° slope acts as"
    )
    max_length_to_breadth: float = quantity(8.0, "Longest ellipse", 1, 8, "×", help="Cap on length over breadth")
    min_spread_m_s: float = quantity(
        0.002, "Least spread", 0.001, 1, "m/s", help="Ground whose calm rate is below this does not burn", decimals=3
    )


class Budgets(Record):
    """The memory of the machine that the level is meant for."""

    gpu_gb: float = quantity(8.0, "GPU", 0.1, 64, "GB", help="The graphics card's memory", decimals=1)
    ram_gb: float = quantity(16.0, "RAM", 0.1, 256, "GB", help="The machine's main memory", decimals=1)
