"""The dialog that imports a palette or placements."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from pyrelago.editor.app.dialogs.preview import PreviewPane
from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.dispatch import import_table
from pyrelago.world.io.table.reader import TABLE_SUFFIXES
from pyrelago.world.io.text import CODE_PAGES
from pyrelago.world.model.world import World

_ABOUT = (
    "A palette has the columns name, colour, spread and so on. Placements have prefab, x and z, and may have name and "
    "turn; the prefab may also be a plant. Extract writes an example of each."
)
_MAX_EXAMPLE_NAMES = 3


def table_changes(before: World, after: World, island_id: str) -> str:
    """Return a sentence that counts the materials, objects and plants that an import added or changed."""
    old = before.island_with_id(island_id)
    new = after.island_with_id(island_id)
    materials = set(after.palette) - set(before.palette)
    objects = set(new.objects.placements) - set(old.objects.placements)
    counts = {"materials": len(materials), "objects": len(objects), "plants": new.plants.count - old.plants.count}
    names = [material.name for material in materials] + [placement.name for placement in objects]
    names.sort(key=lambda name: (name.isascii(), name))  # so that a wrong code page shows
    ellipsis = ", …" if len(names) > _MAX_EXAMPLE_NAMES else ""
    examples = f" ({', '.join(names[:_MAX_EXAMPLE_NAMES])}{ellipsis})" if names else ""
    summary = ", ".join(f"{noun}: {count:,}" for noun, count in counts.items() if count)
    return f"New or changed {summary}{examples}." if summary else "The world has all of that already."


class TableImportDialog(FormDialog):
    """Asks for a table's file and code page, and says what importing it would change."""

    def __init__(self, parent: QWidget, session: Session, file: Path | None) -> None:
        super().__init__(parent, "Import a table", "Import", _ABOUT)
        self._session = session
        self.file = PathField(QFileDialog.FileMode.ExistingFile, file, TABLE_SUFFIXES)
        self.fields.addRow("File", self.file)
        self.code_page = QComboBox()
        self.code_page.setToolTip("How the file's letters are stored, if it has no byte-order mark")
        self.code_page.addItem("UTF-8", None)
        for code_page, script in CODE_PAGES.items():
            self.code_page.addItem(f"{script} ({code_page})", code_page)
        self.fields.addRow("Code page", self.code_page)
        self.preview = PreviewPane(
            self,
            session.workers,
            0,
            self._preview_job,
            lambda result: self.set_description(result[0], warnings=result[1]),
        )
        self.file.edit.textChanged.connect(lambda _: self.preview.ask())
        self.code_page.currentIndexChanged.connect(lambda _: self.preview.ask())
        if file:
            self.preview.ask()

    def world_builder(self) -> WorldBuilder:
        """Return the function that imports the table into a world, with the form's present values."""
        return partial(
            import_table,
            file=self.file.path(),
            island=self._session.island.name,
            code_page=self.code_page.currentData(),
        )

    def _preview_job(self) -> Callable[[Progress], tuple[str, list[str]]]:
        build = self.world_builder()
        world = self._session.world
        island_id = self._session.island.id

        def work(progress: Progress) -> tuple[str, list[str]]:
            warnings: list[str] = []
            return table_changes(world, build(world, warn=warnings.append, progress=progress), island_id), warnings[:4]

        return work
