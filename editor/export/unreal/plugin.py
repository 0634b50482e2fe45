"""The hook that registers the `unreal` exporter."""

from collections.abc import Iterator

from pyrelago.editor.export.common.import_sheet import IMPORT_SHEET, IMPORT_SHEET_HINT
from pyrelago.editor.export.common.level_json import LEVEL_JSON_LAYOUT
from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.export.unreal.landscape import write_unreal
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_exporters() -> Iterator[Exporter]:
    """Yield the exporter for Unreal Engine 5."""
    yield Exporter(
        id="unreal",
        title="Unreal Engine 5",
        description=f"A Landscape with weight maps, and plants and objects as CSV. {IMPORT_SHEET_HINT}",
        write=write_unreal,
        main_file=IMPORT_SHEET,
        order=30,
        layout=LEVEL_JSON_LAYOUT,
    )
