"""The hook that registers the `unity` exporter."""

from collections.abc import Iterator

from pyrelago.editor.export.common.import_sheet import IMPORT_SHEET, IMPORT_SHEET_HINT
from pyrelago.editor.export.common.level_json import LEVEL_JSON_LAYOUT
from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.export.unity.terrain import write_unity
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_exporters() -> Iterator[Exporter]:
    """Yield the exporter for Unity."""
    yield Exporter(
        id="unity",
        title="Unity",
        description=f"RAW heights, splat maps and trees for a Terrain. {IMPORT_SHEET_HINT}",
        write=write_unity,
        main_file=IMPORT_SHEET,
        order=40,
        layout=LEVEL_JSON_LAYOUT,
    )
