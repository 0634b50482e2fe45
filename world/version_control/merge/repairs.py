"""The ways to repair files that disagree: bringing back what is gone, removing its users, or renaming."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.model.species import species_id_of
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import ISLANDS_FOLDER, WORLD_FILE, island_folder, path_parts
from pyrelago.world.storage.files.text_file import Fields, encode_text, parse_text
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles
from pyrelago.world.storage.format.agreement import Disagreement
from pyrelago.world.terrain.palette import Material
from pyrelago.world.version_control.merge.questions import Option

Recall = Callable[[str], WorldFiles]
"""Returns the files that a thing had before it was removed, given its path, or none if they cannot be found."""
EditableFiles = dict[str, FileContent]


class Repair(NamedTuple):
    """One way to settle a disagreement, with a function that makes it in a world's files."""

    option: Option
    apply: Callable[[EditableFiles], None]


def owned_paths(path: str, paths: Iterable[str]) -> list[str]:
    """Return those of some paths that belong to a thing: its own, its meshes', or all that are on an island."""
    _, kind, id = path_parts(path)
    prefix = island_folder(id) if kind == ISLANDS_FOLDER else path.removesuffix("json")
    return [own for own in paths if own.startswith(prefix)]


def edit_fields(files: EditableFiles, path: str, edit: Callable[[Fields], Fields]) -> None:
    """Replace the fields of a text file, if it is still there."""
    if isinstance(content := files.get(path), bytes):
        files[path] = encode_text(edit(parse_text(path, content)))


def repairs_of_missing(disagreement: Disagreement, recall: Recall) -> Iterator[Repair]:
    """Yield the repairs for a thing that is gone and still used. Any that loses nothing comes first."""
    path = disagreement.missing or ""
    _, kind, id = path_parts(path)
    if old := recall(path):
        yield Repair(Option("restore", "Bring it back"), partial(_restore, path, old))
    elif kind == "prefabs" and (prefab := frontier_kit().by_id.get(id)):
        from_kit = {path: encode_text(prefab.model_dump())}
        yield Repair(Option("restore", "Bring it back from the kit"), partial(_restore, path, from_kit))
    if kind == "materials":
        stand_in = {path: encode_text({"id": id, **Material(name=id).model_dump()})}
        yield Repair(Option("replace", "Add a grey one that never burns"), partial(_restore, path, stand_in))
    elif kind == "species":
        yield Repair(Option("remove", "Remove its plants"), partial(_remove_plants, id, disagreement.paths))
    elif kind == "lines":
        yield Repair(Option("loosen", "Keep its pieces as loose objects"), partial(_loosen, disagreement.paths))
    elif kind == "assemblies":
        yield Repair(
            Option("unlink", "Leave its instances as plain groups"), partial(_remove_users, id, disagreement.paths)
        )
    else:
        yield Repair(Option("remove", "Remove what uses it"), partial(_remove_users, id, disagreement.paths))


def _restore(path: str, old: WorldFiles, files: EditableFiles) -> None:
    """Put back a thing's files. Any that are there already are newer, apart from the thing's own."""
    files.update({own: content for own, content in old.items() if own not in files or own == path})


def _loosen(paths: tuple[str, ...], files: EditableFiles) -> None:
    for path in paths:
        edit_fields(files, path, lambda fields: {name: value for name, value in fields.items() if name != "line"})


def _remove_users(id: str, paths: tuple[str, ...], files: EditableFiles) -> None:
    """Remove the files that use a prefab, an assembly or an island, and the members of assemblies that do."""

    def without_members(fields: Fields) -> Fields:
        keys = {"objects": "prefab", "lines": "prefab", "instances": "assembly"}
        return fields | {kind: [one for one in fields.get(kind, ()) if one[key] != id] for kind, key in keys.items()}

    for path in paths:
        if path == WORLD_FILE:
            edit_fields(files, path, lambda fields: fields | {"home": None})
        elif path_parts(path).kind == "assemblies":
            edit_fields(files, path, without_members)
        else:
            files.pop(path, None)


def _remove_plants(species_id: str, paths: tuple[str, ...], files: EditableFiles) -> None:
    for path in paths:
        if isinstance(file := files.get(path), ArrayFile):
            gone = [index for index, id in enumerate(file.legend.prototypes) if species_id_of(id) == species_id]
            arrays = {
                name: records[~np.isin(records["prototype"], gone)]
                if "prototype" in (records.dtype.names or ())
                else records
                for name, records in file.read_arrays(file.legend).items()
            }
            files[path] = ArrayFile.from_arrays(path, arrays.copy, file.legend)
