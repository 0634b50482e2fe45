"""The files that are the same for every level: the add-on, the level's scene, and the small game."""

from collections.abc import Iterator
from functools import cache
from importlib.resources.abc import Traversable

from pyrelago import resources
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.region import checksum_of

_FOR_ANY_GAME = "addons/", "level/"


def write_scripts(stage: StagingFolder) -> None:
    """The small game goes only into a folder that has no game, or that still has some of this one.

    Godot itself rewrites the project's settings, so those are written once.
    """
    files = dict(_files(resources.folder("godot")))
    game = [name for name in files if not name.startswith(_FOR_ANY_GAME)]
    present = [name for name in game if (stage.destination / name).exists()]
    has_small_game = not present or any(name in stage.previous.files for name in present)
    for name, file in files.items():
        if has_small_game or name not in game:
            stage.write(name, file.read_bytes(), once="/" not in name)


@cache
def addon_checksum() -> str:
    """It differs whenever the way in which the add-on reads a level may."""
    files = dict(_files(resources.folder("godot") / "addons"))
    return checksum_of(b"".join(files[name].read_bytes() for name in sorted(files) if name.endswith(".gd")))


def _files(folder: Traversable, within: str = "") -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        yield from _files(entry, f"{within}{entry.name}/") if entry.is_dir() else [(within + entry.name, entry)]
