"""The hook that registers the `plain` exporter."""

from collections.abc import Iterator

from pyrelago.editor.export.common.level_json import LEVEL_JSON_LAYOUT
from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.export.plain.arrays import write_plain
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_exporters() -> Iterator[Exporter]:
    """Yield the exporter for plain files."""
    yield Exporter(
        id="plain",
        title="Plain files",
        description="level.json, and raw arrays and images that any engine reads.",
        write=write_plain,
        main_file=LEVEL_JSON_LAYOUT.index_file,
        order=50,
        layout=LEVEL_JSON_LAYOUT,
    )
