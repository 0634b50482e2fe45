"""Reading `world.json`, the manifest of a saved world, whose types here are also its JSON Schema."""

import hashlib
import json
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, ValidationError, field_serializer

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.assets.prototype import PrototypeTraits
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.limits import (
    MAX_ISLAND_OBJECTS,
    MAX_ISLAND_SIDE,
    MAX_ISLANDS,
    MAX_MANIFEST_BYTES,
    MAX_SPACING_M,
    MIN_SPACING_M,
)
from pyrelago.world.core.record import ID_PATTERN, Checksum, Coordinate, Name, Record, describe_validation_error
from pyrelago.world.core.region import CHECKSUM_DIGITS
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.item import IslandItem
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings, MemoryBudgets
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.storage.layout import FORMAT_VERSION, check_inside
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.terrain.palette import Material
from pyrelago.world.vegetation.growth import Growth

MANIFEST_NAME = "world.json"
FORMAT = "pyrelago-world"
_NUMBER_LIST = re.compile(r"\[\n([-+.,e0-9\s]+)\]")

RegionName = Annotated[str, StringConstraints(pattern=r"^(0|[1-9][0-9]{0,3})_(0|[1-9][0-9]{0,3})$")]
ChunkEntry = Annotated[str, StringConstraints(pattern=f"^[0-9a-f]{{{CHECKSUM_DIGITS}}} [1-9][0-9]{{0,7}}$")]


class PrototypeEntry(PrototypeTraits):
    """A kind of plant or rock. Plants name it by its place in the list."""

    mesh: Checksum = Field(description="The checksum of its glTF file")


class IslandEntry(Record):
    """An island's grid, and the regions and chunks that it has files for."""

    id: str = Field(pattern=ID_PATTERN, description="Names the island's folder")
    name: Name
    origin: tuple[Coordinate, Coordinate] = Field(description="x and z of the north-west sample, in metres")
    rows: int = Field(ge=2, le=MAX_ISLAND_SIDE)
    columns: int = Field(ge=2, le=MAX_ISLAND_SIDE)
    spacing_m: float = Field(ge=MIN_SPACING_M, le=MAX_SPACING_M)
    georeference: Georeference | None = Field(None, description="Where its elevation file lay, if that was known")
    layers: dict[Literal["height", "material", "flammability", "wind"], dict[RegionName, Checksum]] = Field(
        description="For each layer, the checksum of each region, by ROW_COLUMN"
    )
    plants: dict[RegionName, ChunkEntry] = Field({}, description="Each chunk's checksum and plant count, by ROW_COLUMN")
    objects: tuple[Placement, ...] = ()
    paths: tuple[Pathway, ...] = ()
    zones: tuple[Zone, ...] = ()
    markers: tuple[Marker, ...] = ()
    lines: tuple[ObjectLine, ...] = ()
    instances: tuple[AssemblyInstance, ...] = Field((), description="The groups that are instances of assemblies")
    under_paths: dict[RegionName, ChunkEntry] = Field(
        {},
        description="Checksums and counts: a path's samples by NUMBER_0, and its plants by NUMBER_1",
    )

    @field_serializer("objects", "markers", "lines")
    def _without_defaults(self, items: tuple[IslandItem, ...]) -> list[dict[str, Any]]:
        return [item.model_dump(exclude_defaults=True) for item in items]


class Manifest(Record):
    """A Pyrelago world."""

    format: Literal["pyrelago-world"]
    format_version: Literal[1, 2, 3, 4, 5, 6, 7, 8] = Field(description="Older ones read as they are")
    palette: tuple[Material, ...]
    fire: FireSettings = FireSettings()
    presentation: PresentationSettings = PresentationSettings()
    budgets: MemoryBudgets = MemoryBudgets()
    scenarios: tuple[Scenario, ...] = ()
    home: str | None = Field(None, description="The id of the island that is meant where none is named")
    prototypes: tuple[PrototypeEntry, ...] = ()
    islands: tuple[IslandEntry, ...]
    prefabs: tuple[Prefab, ...] = ()
    assemblies: tuple[Assembly, ...] = ()
    growth: tuple[Growth, ...] = Field((), description="The rules that fill an island with plants")

    def to_bytes(self) -> bytes:
        """Return the manifest as indented JSON, with each list of numbers on one line.

        No string can be mistaken for such a list, since JSON escapes a string's line breaks.
        """
        text = _NUMBER_LIST.sub(lambda match: f"[{' '.join(match[1].split())}]", self.model_dump_json(indent=2))
        return (text + "\n").encode()


def world_folder(path: Path | str) -> Path:
    """Return a world's folder, given either that folder or its `world.json`."""
    path = Path(path)
    return path.parent if path.name == MANIFEST_NAME else path


def compute_stamp(manifest: bytes) -> str:
    """Return a manifest's stamp: a digest that differs whenever the saved world does.

    The manifest alone is enough, since it holds every region's checksum.
    """
    return hashlib.sha256(manifest).hexdigest()


def read_manifest_stamp(folder: Path) -> str | None:
    """Return the stamp of the manifest in a folder, or None if the folder has none."""
    path = folder / MANIFEST_NAME
    with explain_os_errors("read", path):
        return compute_stamp(path.read_bytes()) if path.is_file() else None


def read_manifest(folder: Path) -> Manifest:
    """Read and validate the manifest in a folder, or raise `InputError`."""
    return read_stamped_manifest(folder)[0]


def read_stamped_manifest(folder: Path) -> tuple[Manifest, str]:
    """Read and validate the manifest in a folder, and return it with the stamp of the very bytes that were read."""
    path = folder / MANIFEST_NAME
    with explain_os_errors("read", path):
        if not folder.exists():
            raise InputError(f"{folder} does not exist. Check the path, or make a world there with `pyrelago new`.")
        if not path.is_file():
            raise InputError(f"{folder} is not a world: it has no {MANIFEST_NAME}. Give the folder that holds one.")
        check_inside(folder.resolve(), path)
        if path.stat().st_size > MAX_MANIFEST_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_MANIFEST_BYTES // 2**20} MB.")
        data = path.read_bytes()
    fields = _parse_json(path, data)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f'{path} is not a Pyrelago world: it lacks "format": "{FORMAT}". Check the path.')
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this Pyrelago reads up to {FORMAT_VERSION}. "
            "Upgrade Pyrelago to open it."
        )
    _check_counts(path, fields)
    try:
        return Manifest.model_validate(fields), compute_stamp(data)
    except ValidationError as error:
        raise InputError(
            f"{path}: {describe_validation_error(error)}. Correct that field, or restore the file."
        ) from error


def _parse_json(path: Path, data: bytes) -> Any:
    """Parse a manifest's JSON, explaining repeated keys, wrong encodings and merge conflicts."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = dict(pairs)
        if len(fields) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            names = " and ".join(f"{value!r:.80}" for key, value in pairs if key == "name")
            label = f" ({names:.200})" if names else ""
            raise InputError(
                f'{path} has the key "{key:.80}" twice in one entry{label}, as keeping '
                "both sides of a merge can leave it. Remove one, or part the two entries with `}, {`."
            )
        return fields

    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path} has text at line {line} that is not UTF-8. Save it again as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        if conflict := re.search(b"^<{7} ", data, re.MULTILINE):
            line = data.count(b"\n", 0, conflict.start()) + 1
            remedy = "Keep one side of each, and remove the marks"
            raise InputError(f"{path} has a merge conflict at line {line}. {remedy}.") from error
        raise InputError(f"{path} is cut short or is not JSON ({error}). Mend it, or restore it.") from error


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
