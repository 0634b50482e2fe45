"""Reading a world's text files into records, each kind in its order."""

import math
import os
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.core.record import describe_validation_error
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.layout import ISLAND_KINDS, MODIFIER_TYPES, PathParts, island_folder, path_parts
from pyrelago.world.storage.files.text_file import Fields, parse_text
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.schema import LINKS_KEY, ORDER_KEY, RECORD_TYPES


class Thing(NamedTuple):
    """One text file, as it was read."""

    order: float
    """Infinity if the file gives none."""
    id: str
    path: str
    island: str
    record: Any
    """Of its kind's type in `RECORD_TYPES`. It refers to materials and lines by id."""
    links: dict[str, str]


class WorldThings:
    """The records in a world's text files."""

    def __init__(self, files: WorldFiles, folder: Path, kinds: Container[str] = RECORD_TYPES) -> None:
        """Read the files of some kinds, or raise `InputError`. `folder` is for the messages."""
        prefix = f"{folder}{os.sep}"
        texts = ((path, path_parts(path), data) for path, data in files.items() if isinstance(data, bytes))
        parsed = [(path, parts, parse_text(prefix + path, data)) for path, parts, data in texts if parts.kind in kinds]
        _check_part_counts(parsed, folder)
        self.by_path: dict[str, Thing] = {}
        self._by_kind: dict[tuple[str, str], list[Thing]] = defaultdict(list)
        for path, parts, fields in parsed:
            thing = self.by_path[path] = validate_thing(path, parts, fields, prefix + path)
            self._by_kind[parts.kind, parts.island if parts.kind in ISLAND_KINDS else ""].append(thing)
        for things in self._by_kind.values():
            things.sort()

    def of(self, kind: str, island_id: str = "") -> list[Thing]:
        """Return the world's things of one kind, or an island's, in their order."""
        return self._by_kind.get((kind, island_id), [])

    def records(self, kind: str, island_id: str = "") -> tuple[Any, ...]:
        """Return the records of the world's things of one kind, or of an island's, in their order."""
        return tuple(thing.record for thing in self.of(kind, island_id))

    def lists(self) -> Iterator[tuple[str, str, list[Thing]]]:
        """Yield each kind that there are things of, with the id of their island or "", and those things."""
        return ((kind, island_id, things) for (kind, island_id), things in sorted(self._by_kind.items()))


def validate_thing(path: str, parts: PathParts, fields: Fields, name: object) -> Thing:
    """Return the thing that a file's fields describe, or raise `InputError`. `name` is the file's, for the message."""
    fields = dict(fields)
    order = fields.pop(ORDER_KEY, math.inf) if parts.id else 0
    links = fields.pop(LINKS_KEY, {}) if parts.kind == "scenarios" else {}
    if not isinstance(order, int | float) or math.isnan(order):
        raise InputError(f"{name}: {ORDER_KEY} is not a number. Correct that field, or remove it.")
    if not (isinstance(links, dict) and all(isinstance(link, str) for link in links.values())):
        raise InputError(f"{name}: {LINKS_KEY} does not give a path for each name. Correct that field, or remove it.")
    if parts.id and fields.setdefault("id", parts.id) != parts.id:
        raise InputError(f"{name}: its id is {fields['id']!r:.60}, and its path says {parts.id!r}. Make them the same.")
    record_type = (
        MODIFIER_TYPES.get(str(fields.get("kind"))) if parts.kind == MODIFIERS_GROUP else RECORD_TYPES[parts.kind]
    )
    if record_type is None:
        known = ", ".join(sorted(MODIFIER_TYPES))
        raise InputError(f"{name}: its kind is {fields.get('kind')!r:.60}, and not one of {known}. Correct that field.")
    try:
        record = record_type.model_validate(fields)
    except ValidationError as error:
        cause = describe_validation_error(error)
        raise InputError(f"{name}: {cause}. Correct that field, or restore the file.") from error
    return Thing(order, parts.id, path, parts.island, record, links)


def _check_part_counts(parsed: list[tuple[str, PathParts, Fields]], folder: Path) -> None:
    """Refuse too many objects before the fields are validated, which takes far longer.

    Anything malformed is passed over here, since validation names it.
    """
    counts: dict[str, int] = defaultdict(int)
    with suppress(TypeError, LookupError):
        part_counts = {parts.id: len(fields["parts"]) for _, parts, fields in parsed if parts.kind == "prefabs"}
        for _, parts, fields in parsed:
            if parts.kind == "objects":
                counts[parts.island] += max(part_counts.get(fields["prefab"], 1) - len(fields.get("missing", ())), 1)
    for island_id, count in counts.items():
        if count > MAX_ISLAND_OBJECTS:
            raise too_many_objects(folder / island_folder(island_id))


def too_many_objects(island: Path) -> InputError:
    """Return the error for an island's folder that has more objects than the limit."""
    return InputError(
        f"{island}: An island has up to {MAX_ISLAND_OBJECTS:,} objects, and each part is one. Remove some."
    )
