"""The kinds of modifier, each with its record and its operator."""

from typing import Annotated

from pydantic import Field

from pyrelago.world.modifiers.kinds.erosion import Erosion
from pyrelago.world.modifiers.kinds.lake import Lake
from pyrelago.world.modifiers.kinds.layers import HoleLayer, PaintLayer, SculptLayer
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.modifiers.kinds.river import River
from pyrelago.world.modifiers.kinds.stamp import Stamp

AnyModifier = Annotated[
    Pathway  # one to a line
    | Erosion
    | River
    | Lake
    | Pad
    | Stamp
    | PaintLayer
    | HoleLayer
    | SculptLayer,
    Field(discriminator="kind"),
]
"""A modifier of whichever kind its `kind` field names."""
