"""The hook that registers the `godot` exporter."""

from collections.abc import Iterator

from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.export.godot.project import project_layout, write_godot
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_exporters() -> Iterator[Exporter]:
    """Yield the exporter for Godot 4."""
    yield Exporter(
        id="godot",
        title="Godot 4",
        description=(
            "A project that plays, and burns as the preview does. Into your own game's folder, it adds only "
            "addons/pyrelago and level."
        ),
        write=write_godot,
        main_file="project.godot",
        order=10,
        layout=project_layout,
    )
