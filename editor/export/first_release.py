"""A record for a folder that the first release exported, which listed its files without checksums."""

import json
from pathlib import Path

from pyrelago import resources
from pyrelago.editor.export.godot.decoding import is_exported_resource
from pyrelago.editor.export.record import GODOT_INDEX, LEVEL_INDEX, ExportFolderRecord, ExportRecord, file_checksum


def record_from_names(folder: Path, names: list[str]) -> ExportFolderRecord:
    """A file gets a checksum only where there is proof of what was written. The others count as edited."""
    shipped: dict[str, str] = json.loads(resources.read_text("first-export.json"))
    godot = ExportRecord()
    level = ExportRecord()
    for name in names:
        path = folder / name
        is_resource = name.endswith(".res")
        export = godot if is_resource or (name in shipped and name != "import.gd") else level
        if is_resource and path.is_file() and is_exported_resource(path.read_bytes()):
            export.files[name] = file_checksum(path)
        else:
            export.files[name] = shipped.get(name)
        if path.name in ("overview.res", "combustion.exr"):
            export.islands[name.rpartition("/")[0]] = None
    game = {name: checksum for name, checksum in shipped.items() if name.startswith("game/")}
    if any((folder / name).is_file() and file_checksum(folder / name) == game[name] for name in game):
        godot.files |= game  # it wrote the small game without listing it
    return ExportFolderRecord(format_version=1, exports={GODOT_INDEX: godot, LEVEL_INDEX: level})
