"""Copying the files that are the same for every level: the add-on, the level's scene, and the sample game."""

from pyrelago import resources
from pyrelago.editor.export.bundled_files import files_under
from pyrelago.editor.export.staging import StagingFolder

_FOLDERS_FOR_ANY_GAME = "addons/", "level/"


def write_scripts(staging: StagingFolder) -> None:
    """Write the add-on and the level's scene, and the sample game unless the folder has a game of its own.

    Godot itself rewrites the project's settings, so those are written once.
    """
    files = dict(files_under(resources.folder("godot")))
    game_files = [name for name in files if not name.startswith(_FOLDERS_FOR_ANY_GAME)]
    present = [name for name in game_files if (staging.destination / name).exists()]
    wants_sample_game = not present or any(name in staging.previous.files for name in present)
    for name, file in files.items():
        if wants_sample_game or name not in game_files:
            staging.write(name, file.read_bytes(), once="/" not in name)
