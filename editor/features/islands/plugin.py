"""The Islands menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.widgets.actions import Command, Entries
from pyrelago.editor.app.window import controls_dialog

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def entries(window: MainWindow) -> Entries:
    islands = window.islands
    session = window.session
    task = partial(Command, enabled=lambda: not window.tasks.busy)
    return [
        task("island.add.generated", "Add a generated island…", islands.add_generated, icon="mdi6.island"),
        task("island.add.flat", "Add a flat island…", islands.add_flat, icon="mdi6.square-outline"),
        task(
            "island.add.heightmap",
            "Add an island from a heightmap…",
            islands.add_from_heightmap,
            icon="mdi6.image-filter-hdr",
        ),
        None,
        Command("island.edit", "Rename or move the island…", islands.edit, icon="mdi6.pencil"),
        Command(
            "island.remove",
            "Remove the island",
            islands.remove,
            icon="mdi6.delete-outline",
            enabled=lambda: len(session.world.islands) > 1,
        ),
        None,
        task("plants.fill", "Fill the island with plants…", partial(controls_dialog.fill_with_plants, window)),
    ]
