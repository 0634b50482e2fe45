"""The kinds of modifier, each with its record and its operator."""

from typing import Annotated

from pydantic import Field

from pyrelago.world.modifiers.kinds.erosion import Erosion
from pyrelago.world.modifiers.kinds.layers import HoleLayer, PaintLayer, SculptLayer
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.kinds.path import Pathway

AnyModifier = Annotated[
    Pathway  # one to a line
    | Erosion
    | Pad
    | PaintLayer
    | HoleLayer
    | SculptLayer,
    Field(discriminator="kind"),
]
"""A modifier of whichever kind its `kind` field names."""
