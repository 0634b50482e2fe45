"""`Prototype`: one kind of plant or rock, with the model that gives its shape."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import Field

from pyrelago.world.assets.game_scenes import ScenePath
from pyrelago.world.assets.sources.model import Model, Tags
from pyrelago.world.core.record import ID_PATTERN, Name, Record, optional, quantity


class PrototypeTraits(Record):
    """A prototype's id, name, height and combustibility: all but its mesh."""

    id: str = Field(pattern=ID_PATTERN, description="Names the mesh's file")
    name: Name
    height_m: float = quantity(1.0, "Height", 0.01, 200, "m", help="The mesh is scaled to this height")
    combustibility: float = quantity(0.0, "Catches", 0, 1, "×", help="How readily it burns; 0 never does")
    tags: Tags = optional((), "Words to find it by")
    scene: ScenePath | None = optional(None, "The game's scene that it stands for")


@dataclass(frozen=True)
class Prototype:
    """One kind of plant or rock, of which an island's plants are instances."""

    traits: PrototypeTraits
    mesh: Model
