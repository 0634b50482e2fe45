"""The records that a world's text files hold, which are also their JSON Schema."""

from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import models_json_schema

from pyrelago.world.assets.game_scenes import GameSettings
from pyrelago.world.assets.prefab import AssetId, Prefab
from pyrelago.world.assets.prototype import PrototypeTraits
from pyrelago.world.assets.sources.model import ModelSource
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M, MIN_SPACING_M
from pyrelago.world.core.record import Checksum, Coordinate, Name, Record, optional
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings, MemoryBudgets
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.storage.files.layout import MODIFIER_TYPES, PATHS_GROUP
from pyrelago.world.terrain.crop import HeightmapCrop
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.terrain.palette import Material
from pyrelago.world.vegetation.growth import Growth


class WorldEntry(Record):
    """A Pyrelago world's `world.json`: its format and its settings."""

    format: Literal["pyrelago-world"]
    format_version: Literal[9, 10]
    home: str | None = Field(None, description="The id of the island that is meant where none is named")
    fire: FireSettings = FireSettings()
    presentation: PresentationSettings = PresentationSettings()
    budgets: MemoryBudgets = MemoryBudgets()
    game: GameSettings = optional(GameSettings(), "Its Godot project, and its markers' scenes")


class GrowthEntry(Record):
    """The rules that were last used to fill an island with plants. They name their materials by id."""

    rules: tuple[Growth, ...] = ()


class PrototypeEntry(PrototypeTraits):
    """One shape of plant or rock."""

    mesh: Checksum = Field(description="The checksum of its glTF file, or of its source's files and options")
    source: ModelSource | None = optional(None, "The files that its mesh comes from")


class SpeciesEntry(Record):
    """A kind of plant or rock, with a prototype for each of its variants."""

    id: AssetId
    prototypes: tuple[PrototypeEntry, ...] = Field(min_length=1)


class IslandEntry(Record):
    """An island's name and grid."""

    id: AssetId = Field(description="Names the island's folder")
    name: Name
    origin: tuple[Coordinate, Coordinate] = Field(description="x and z of the north-west sample, in metres")
    rows: int = Field(ge=2, le=MAX_ISLAND_SIDE)
    columns: int = Field(ge=2, le=MAX_ISLAND_SIDE)
    spacing_m: float = Field(ge=MIN_SPACING_M, le=MAX_SPACING_M)
    georeference: Georeference | None = Field(None, description="Where its elevation file lay, if that was known")
    crop: HeightmapCrop | None = optional(None, "How it was cut from its heightmap")

    @property
    def grid(self) -> Grid:
        """The island's grid."""
        return Grid(self.rows, self.columns, self.spacing_m, self.origin)


RECORD_TYPES: dict[str, type[Record]] = {
    "world": WorldEntry,
    "growth": GrowthEntry,
    "materials": Material,
    "scenarios": Scenario,
    "species": SpeciesEntry,
    "prefabs": Prefab,
    "assemblies": Assembly,
    "islands": IslandEntry,
    "objects": Placement,
    "markers": Marker,
    "lines": ObjectLine,
    "zones": Zone,
    MODIFIERS_GROUP: Modifier,
    PATHS_GROUP: Pathway,
    "instances": AssemblyInstance,
}
"""The record in each kind of text file. A modifier's is one of `MODIFIER_TYPES`."""
ORDER_KEY = "order"
LINKS_KEY = "links"


def json_schema() -> dict[str, Any]:
    """Return the JSON Schema of `world.json`, whose `$defs` have that of every other kind of text file."""
    records = dict.fromkeys(
        record for record in (*RECORD_TYPES.values(), *MODIFIER_TYPES.values()) if record is not Modifier
    )
    _, schema = models_json_schema([(record, "validation") for record in records])
    definitions = schema["$defs"]
    for record in records.keys() - {WorldEntry, GrowthEntry}:
        order = {"type": "number", "description": "Its place among the things of its kind"}
        definitions[record.__name__]["properties"][ORDER_KEY] = order
    definitions[Scenario.__name__]["properties"][LINKS_KEY] = {
        "type": "object",
        "additionalProperties": {"type": "string"},
        "description": "For each name that it uses, the file of the thing that had that name",
    }
    return {"$ref": f"#/$defs/{WorldEntry.__name__}", **schema}
