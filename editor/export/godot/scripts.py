"""Copying the files that are the same for every level: the add-on, the level's scene, and the sample game."""

from pyrelago import resources
from pyrelago.editor.export.bundled_files import files_under
from pyrelago.editor.export.staging import StagingFolder

_FOLDERS_FOR_ANY_GAME = "addons/", "level/"


def write_scripts(staging: StagingFolder, level_folder: str) -> None:
    """Write the add-on and the level's scene, and the sample game unless the folder has a game of its own.

    Godot itself rewrites the project's settings, so those are written once. So is the level's scene, which only
    names the add-on's script: whatever people add to it stays, and the data beside it are updated all the same.
    """
    files = dict(files_under(resources.folder("godot")))
    game_files = [name for name in files if not name.startswith(_FOLDERS_FOR_ANY_GAME)]
    present = [name for name in game_files if (staging.destination / name).exists()]
    wants_sample_game = not present or any(name in staging.previous.files for name in present)
    scene = f"{level_folder}/level.tscn"
    files[scene] = files.pop("level/level.tscn")
    if scene in staging.previous.files and (staging.destination / scene).is_file():
        staging.carried.add(scene)
        del files[scene]
    for name, file in files.items():
        data = file.read_bytes()
        if name.endswith(".tscn"):
            data = data.replace(b'"res://level/', f'"res://{level_folder}/'.encode())
        if wants_sample_game or name not in game_files:
            staging.write(name, data, once="/" not in name)
