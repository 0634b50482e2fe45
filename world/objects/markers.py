"""`Marker`: a place that means something to the game, such as a spawn point or a trigger."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_MARKERS
from pyrelago.world.core.record import Name, check_unique, quantity
from pyrelago.world.objects.placements import StandingItem

_POSITIONAL_FIELDS = "name", "kind", "east_m", "south_m", "size_m", "properties"


class Marker(StandingItem):
    """A named position for the game, with a kind, a size and properties. The fire does not see it."""

    kind: Name = Field(description="The team's own word for what it is, such as `spawn` or `trigger`")
    size_m: float = quantity(
        0.0, "Size", 0, 2000, "m", help="The width of the circle round it; 0 is a point", decimals=1
    )

    def __init__(self, /, *values: Any, **fields: Any) -> None:
        """The name, kind, `east_m`, `south_m`, `size_m` and properties may be given in that order, without keywords."""
        if len(values) > len(_POSITIONAL_FIELDS):
            raise TypeError(f"A marker takes up to {len(_POSITIONAL_FIELDS)} values without keywords.")
        super().__init__(**dict(zip(_POSITIONAL_FIELDS, values, strict=False)), **fields)


def check_markers(markers: Sequence[Marker], extent_m: tuple[float, float]) -> None:
    """Raise `InputError` for too many markers, a repeated name or one that is off the island."""
    if len(markers) > MAX_ISLAND_MARKERS:
        raise InputError(f"An island has up to {MAX_ISLAND_MARKERS:,} markers. Remove some.")
    check_unique("markers", (marker.name for marker in markers))
    for marker in markers:
        marker.check_on_island(extent_m)
