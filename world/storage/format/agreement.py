"""Finding where a world's files disagree with each other, as a merge without conflicts can leave them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pyrelago.world.core.record import ID_PATTERN
from pyrelago.world.model.species import species_id_of
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    ISLANDS_FOLDER,
    PATHS_GROUP,
    WORLD_FILE,
    island_folder,
    path_parts,
    thing_path,
)
from pyrelago.world.storage.files.legends import STRAY_PREFIX
from pyrelago.world.storage.files.text_file import MergeNeededError
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.descriptions import Place, describe_files, describe_thing, noun_of, place_of_use
from pyrelago.world.storage.format.things import Thing, WorldThings

_MAX_LISTED = 10


class Disagreement(NamedTuple):
    """Files that cannot all be right: they use a thing that is gone, or they have one name between them."""

    message: str
    paths: tuple[str, ...]
    missing: str | None = None
    """The path of the thing that they use, or None if they share a name."""
    place: Place | None = None
    """Where the first of them uses it, if that is a region."""


class DisagreementError(MergeNeededError):
    """A world's files disagree with each other."""

    def __init__(self, folder: Path, disagreements: Sequence[Disagreement]) -> None:
        listed = "".join(f"\n- {one.message}" for one in disagreements[:_MAX_LISTED])
        rest = f"\n- And {len(disagreements) - _MAX_LISTED:,} more." if len(disagreements) > _MAX_LISTED else ""
        remedy = f"Open it in the editor, or run `pyrelago merge {folder}`, to choose a repair."
        super().__init__(f"The files of {folder} disagree, as a merge can leave them:{listed}{rest}\n{remedy}")


def find_disagreements(files: WorldFiles, things: WorldThings) -> list[Disagreement]:
    """Return each use of a thing that is gone, and each name that several things have."""
    users = defaultdict(list)
    for missing, user in _broken_references(files, things):
        users[missing].append(user)
    disagreements = []
    for missing, paths in sorted(users.items()):
        _, kind, id = path_parts(missing)
        own_paths = tuple(sorted(set(paths)))
        place_in = partial(_place_in, files, things, missing)
        listed = describe_files(own_paths, things, place_in)
        message = f"The {noun_of(kind)} {id!r} is gone, but is still used by {listed}."
        message += f" If it is new, {missing} may not have been committed."
        disagreements.append(Disagreement(message, own_paths, missing, place_in(own_paths[0])))
    return [*disagreements, *_shared_names(things)]


def _place_in(files: WorldFiles, things: WorldThings, missing: str, path: str) -> Place | None:
    file = files[path]
    return place_of_use(file, missing, things) if isinstance(file, ArrayFile) else None


def _broken_references(files: WorldFiles, things: WorldThings) -> Iterator[tuple[str, str]]:
    """Yield the path of each thing that is gone, with the path of each file that uses it."""
    island_folders = tuple(island_folder(thing.id) for thing in things.of(ISLANDS_FOLDER))
    for path in files:
        if path.startswith(ISLANDS_FOLDER) and not path.startswith(island_folders):
            yield thing_path(ISLANDS_FOLDER, path_parts(path).island), path
        elif path.endswith(ARRAY_SUFFIX) and f"/{MODIFIERS_GROUP}/" in path:
            island_id, kind, id = path_parts(path)
            if kind == MODIFIERS_GROUP and (owner := thing_path(kind, id, island_id)) not in files:
                yield owner, path
    home = things.by_path[WORLD_FILE].record.home
    if home and re.fullmatch(ID_PATTERN, home) and thing_path(ISLANDS_FOLDER, home) not in files:
        yield thing_path(ISLANDS_FOLDER, home), WORLD_FILE
    for kind, island_id, own_things in things.lists():
        is_there: dict[tuple[str, str], bool] = {}
        for thing in own_things:
            for reference in _references(kind, thing.record):
                if reference not in is_there:
                    is_there[reference] = thing_path(*reference, island_id) in files or not re.fullmatch(
                        ID_PATTERN, reference[1]
                    )
                if not is_there[reference]:
                    yield thing_path(*reference, island_id), thing.path
    yield from _broken_legends(files, things)


def _references(kind: str, record: Any) -> Iterator[tuple[str, str]]:
    """Yield the kind and the id of each thing that a record needs."""
    if kind in ("objects", "lines"):
        yield "prefabs", record.prefab
    if kind == "objects" and record.line:
        yield "lines", record.line
    elif isinstance(record, Pad):
        yield "objects", record.object_id
    elif isinstance(record, Modifier):
        yield from (("materials", id) for field in record.material_fields if (id := getattr(record, field)))
    elif kind == "instances":
        yield "assemblies", record.assembly
    elif kind == "assemblies":
        yield from (("prefabs", id) for id in record.prefab_ids)
        yield from (("assemblies", instance.assembly) for instance in record.instances)


def _broken_legends(files: WorldFiles, things: WorldThings) -> Iterator[tuple[str, str]]:
    """Yield the path of each material and species that is gone, with the path of each array file that has its id."""
    arrays = ((path, file) for path, file in files.items() if isinstance(file, ArrayFile))
    summaries = {path: file.summary for path, file in arrays if path.split("/")[-2] != PATHS_GROUP}
    materials = set(" ".join({summary.materials for summary in summaries.values()}).split())
    prototypes = set(" ".join({summary.prototypes for summary in summaries.values()}).split())
    materials -= {thing.id for thing in things.of("materials")}
    prototypes -= {prototype.id for species in things.records("species") for prototype in species.prototypes}
    for path, summary in summaries.items() if materials or prototypes else ():
        for id in materials.intersection(summary.materials.split()):
            if not id.startswith(STRAY_PREFIX):
                yield thing_path("materials", id), path
        for id in prototypes.intersection(summary.prototypes.split()):
            if not id.startswith(STRAY_PREFIX):
                yield thing_path("species", species_id_of(id)), path


def _shared_names(things: WorldThings) -> Iterator[Disagreement]:
    """Yield each name that several things of one kind have. A line's pieces are named after it, and are left to it."""
    for kind, island_id, own_things in things.lists():
        if kind in ("world", "growth", "species", "prefabs"):
            continue
        by_name = defaultdict(list)
        for thing in (*own_things, *(things.of(PATHS_GROUP, island_id) if kind == MODIFIERS_GROUP else ())):
            by_name[thing.record.path if kind == "instances" else thing.record.name].append(thing)
        for name, sharing in by_name.items():
            if len(sharing) > 1 and not (kind == "objects" and _lines_share_a_name(sharing, island_id, things)):
                places = "; ".join(describe_thing(thing.path, things) for thing in sharing)
                message = f"{_count_word(len(sharing))} {kind} are called {name!r}: {places}."
                yield Disagreement(message, tuple(thing.path for thing in sharing))


def _lines_share_a_name(pieces: Sequence[Thing], island_id: str, things: WorldThings) -> bool:
    lines = [things.by_path.get(thing_path("lines", piece.record.line or "", island_id)) for piece in pieces]
    names = {line.record.name for line in lines if line}
    return all(lines) and len(names) == 1 and len({line.id for line in lines if line}) == len(pieces)


def _count_word(count: int) -> str:
    return "Two" if count == 2 else f"{count:,}"
