"""The hook that registers the `terrain3d` exporter."""

from collections.abc import Iterator

from pyrelago.editor.export.common.import_sheet import IMPORT_SHEET, IMPORT_SHEET_HINT
from pyrelago.editor.export.common.level_json import LEVEL_JSON_LAYOUT
from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.export.terrain3d.regions import write_terrain3d
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_exporters() -> Iterator[Exporter]:
    """Yield the exporter for Terrain3D."""
    yield Exporter(
        id="terrain3d",
        title="Terrain3D",
        description=f"Heights, control and colour maps, plants and an import script. {IMPORT_SHEET_HINT}",
        write=write_terrain3d,
        main_file=IMPORT_SHEET,
        order=20,
        layout=LEVEL_JSON_LAYOUT,
    )
