"""Keeping one world's export from taking the place of another's in a game's project."""

import os
from contextlib import suppress
from pathlib import Path

from pyrelago.editor.export.plan import ForeignFileError
from pyrelago.editor.export.record import ExportRecord
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.game_scenes import linked_project
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import WORLD_FILE


def claim_level(world: World, staging: StagingFolder, *, overwrite: bool) -> None:
    """Note that the level belongs to a world that is linked to its project.

    It raises `ForeignFileError` if the level is another world's, which still exists. If that is to be overwritten, its
    files count as edited, so that they are backed up.
    """
    project = staging.destination.resolve()
    home = world.provenance.home.resolve() if world.provenance.home else None
    with suppress(InputError):
        if home and (linked := linked_project(world)) and linked.resolve() == project:
            staging.world = Path(os.path.relpath(home, project)).as_posix()
    owner = (project / staging.previous.world).resolve()
    if not staging.previous.world or owner == home or not (owner / WORLD_FILE).is_file():
        return
    if not overwrite:
        raise ForeignFileError(
            f"{project / Path(staging.index_file).parent} holds the level of another world, {owner}. To have both in "
            "the project, give this one a level folder of its own, in Game ▸ Link a Godot project."
        )
    unknown = ExportRecord(files=dict.fromkeys(staging.previous.files))
    staging.previous = unknown.with_files_of(staging.previous, staging.common_folder)
