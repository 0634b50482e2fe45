"""The small values that tools and overlays hand to the renderer."""

from typing import NamedTuple

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer
from pyrelago.world.edits.brushes.tip_images import TipImage
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.objects.placements import Placement


class BrushRing(NamedTuple):
    """A brush's outline on the ground."""

    x: float
    z: float
    radius_m: float
    core_m: float
    shrinks_plants: bool = True
    """Whether the plants in it shrink, so that the ground can be seen."""
    tip: TipImage | None = None
    """The image whose outline is drawn in it."""
    tip_turn_deg: float = 0.0


class PlacementPreview(NamedTuple):
    """The translucent objects under the mouse that a click would place."""

    placements: tuple[Placement, ...]
    prefabs: PrefabLibrary


class Tint(NamedTuple):
    """Values that colour the ground and the objects in place of the fire's arrival times."""

    ground: Layer
    objects: Array
    parts: PartTable
    """The parts that `objects` has a value for."""
    ramp: str = ""
    """The name of the colour ramp. With none, the values are signed changes, as between two fires."""
    maximum: float = 0.0
    """The value at the ramp's end."""


class Label(NamedTuple):
    """Text that floats over a position on the ground."""

    x: float
    z: float
    lift_m: float
    text: str
    raised_px: float = 0.0
    """How much higher it stands on the screen, to clear a pin or a flag."""


class Legend(NamedTuple):
    """An overlay's key: a colour ramp with three labels along it, named swatches, or both."""

    title: str
    swatches: tuple[tuple[str, str], ...] = ()
    """Each is a name and a colour."""
    scale: str = ""
    """The name of the colour ramp."""
    labels: tuple[str, ...] = ()


class MapPin(NamedTuple):
    """A place on the island that wants the designer's attention, in the world's metres."""

    x: float
    z: float
    text: str
    colour: str
    bounds: tuple[float, float, float, float] | None = None
    """The west, north, east and south of the ground that it is about."""


class MapPins(NamedTuple):
    """Scene data: the pins of a preview, which the minimap shows too."""

    pins: tuple[MapPin, ...] = ()


class RulePlaces(NamedTuple):
    """Scene data that asks for all the places that rules can name to be drawn."""

    failing: frozenset[str] = frozenset()
    """The names of the places where a rule fails."""
