"""The `world.json` of formats 1 to 8, which was a manifest of everything in the world."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, ValidationError

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import (
    MAX_ISLAND_OBJECTS,
    MAX_ISLANDS,
)
from pyrelago.world.core.record import Checksum, Record, describe_validation_error
from pyrelago.world.core.region import CHECKSUM_DIGITS
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings, MemoryBudgets
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.storage.files.text_file import Fields
from pyrelago.world.storage.format.schema import IslandEntry, PrototypeEntry
from pyrelago.world.terrain.palette import Material
from pyrelago.world.vegetation.growth import Growth

RegionName = Annotated[str, StringConstraints(pattern=r"^(0|[1-9][0-9]{0,3})_(0|[1-9][0-9]{0,3})$")]
ChunkEntry = Annotated[str, StringConstraints(pattern=f"^[0-9a-f]{{{CHECKSUM_DIGITS}}} [1-9][0-9]{{0,7}}$")]


class NumberedPath(Pathway):
    """A path, with the number that names its files."""

    number: int = Field(0, ge=0, le=9999)


class ManifestIsland(IslandEntry):
    """An island with all that is on it, and the regions and chunks that it has files for."""

    layers: dict[Literal["height", "material", "flammability", "wind"], dict[RegionName, Checksum]] = Field(
        description="For each layer, the checksum of each region, by ROW_COLUMN"
    )
    plants: dict[RegionName, ChunkEntry] = Field({}, description="Each chunk's checksum and plant count, by ROW_COLUMN")
    objects: tuple[Placement, ...] = ()
    paths: tuple[NumberedPath, ...] = ()
    zones: tuple[Zone, ...] = ()
    markers: tuple[Marker, ...] = ()
    lines: tuple[ObjectLine, ...] = ()
    instances: tuple[AssemblyInstance, ...] = Field((), description="The groups that are instances of assemblies")
    under_paths: dict[RegionName, ChunkEntry] = Field(
        {},
        description="Checksums and counts: a path's samples by NUMBER_0, and its plants by NUMBER_1",
    )


class Manifest(Record):
    """A world of formats 1 to 8. Each only added fields to the one before."""

    format: Literal["pyrelago-world"]
    format_version: Literal[1, 2, 3, 4, 5, 6, 7, 8]
    palette: tuple[Material, ...]
    fire: FireSettings = FireSettings()
    presentation: PresentationSettings = PresentationSettings()
    budgets: MemoryBudgets = MemoryBudgets()
    scenarios: tuple[Scenario, ...] = ()
    home: str | None = Field(None, description="The id of the island that is meant where none is named")
    prototypes: tuple[PrototypeEntry, ...] = ()
    islands: tuple[ManifestIsland, ...]
    prefabs: tuple[Prefab, ...] = ()
    assemblies: tuple[Assembly, ...] = ()
    growth: tuple[Growth, ...] = Field((), description="The rules that fill an island with plants")


def validate_manifest(path: Path, fields: Fields) -> Manifest:
    """Return the manifest that has these fields, or raise `InputError`."""
    _check_counts(path, fields)
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        cause = describe_validation_error(error)
        raise InputError(f"{path}: {cause}. Correct that field, or restore the file.") from error


def _check_counts(path: Path, fields: dict[str, Any]) -> None:
    """Refuse too many islands or objects before the fields are validated, which takes far longer.

    Anything malformed is passed over here, since validation names it.
    """
    with suppress(TypeError, LookupError, AttributeError):
        islands = fields["islands"]
        if isinstance(islands, list) and len(islands) > MAX_ISLANDS:
            raise InputError(f"{path}: A world has from 1 to {MAX_ISLANDS} islands, and this has {len(islands)}.")
        part_counts = {prefab["id"]: len(prefab["parts"]) for prefab in fields.get("prefabs", ())}
        for index, island in enumerate(islands):
            counts = (
                part_counts.get(placement["prefab"], 1) - len(placement.get("missing", ()))
                for placement in island.get("objects", ())
            )
            if sum(max(count, 1) for count in counts) > MAX_ISLAND_OBJECTS:
                limit = f"An island has up to {MAX_ISLAND_OBJECTS:,} objects, and each part is one"
                raise InputError(f"{path}: islands[{index}].objects: {limit}. Remove some.")
