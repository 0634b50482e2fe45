"""The dialog that imports a palette or placements."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.dialogs.parts import FormDialog, PathField
from pyrelago.editor.ui.dialogs.previews import Preview
from pyrelago.editor.ui.work.making import Recipe
from pyrelago.world.exchange import import_table
from pyrelago.world.model import World
from pyrelago.world.progress import Progress
from pyrelago.world.tables.reading import TABLE_SUFFIXES
from pyrelago.world.text import CODE_PAGES

_ABOUT = (
    "A palette has the columns name, colour, spread and so on. Placements have prefab, x and z, and may have name and "
    "turn; the prefab may also be a plant. Extract writes an example of each."
)
_NAMES_TOLD = 3


def table_changes(before: World, after: World, island_id: str) -> str:
    old, new = before.island_with_id(island_id), after.island_with_id(island_id)
    materials = set(after.palette) - set(before.palette)
    objects = set(new.objects.placements) - set(old.objects.placements)
    counts = {"materials": len(materials), "objects": len(objects), "plants": new.plants.count - old.plants.count}
    names = [one.name for one in materials] + [one.name for one in objects]
    names.sort(key=lambda name: (name.isascii(), name))  # so that a wrong code page shows
    examples = f" ({', '.join(names[:_NAMES_TOLD])}{', …' * (len(names) > _NAMES_TOLD)})" if names else ""
    told = ", ".join(f"{noun}: {count:,}" for noun, count in counts.items() if count)
    return f"New or changed {told}{examples}." if told else "The world has all of that already."


class TableDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, file: Path | None) -> None:
        super().__init__(parent, "Import a table", "Import", _ABOUT)
        self._session, self.file = session, PathField(QFileDialog.FileMode.ExistingFile, file, TABLE_SUFFIXES)
        self.fields.addRow("File", self.file)
        self.code_page = QComboBox()
        self.code_page.setToolTip("How the file's letters are stored, if it has no byte-order mark")
        self.code_page.addItem("UTF-8", None)
        for code_page, script in CODE_PAGES.items():
            self.code_page.addItem(f"{script} ({code_page})", code_page)
        self.fields.addRow("Code page", self.code_page)
        self.preview = Preview(self, session.workers, 0, self._plan, lambda told: self.tell(told[0], warnings=told[1]))
        self.file.edit.textChanged.connect(lambda _: self.preview.ask())
        self.code_page.currentIndexChanged.connect(lambda _: self.preview.ask())
        if file:
            self.preview.ask()

    def recipe(self) -> Recipe:
        return partial(
            import_table,
            file=self.file.path(),
            island=self._session.island.name,
            code_page=self.code_page.currentData(),
        )

    def _plan(self) -> Callable[[Progress], tuple[str, list[str]]]:
        recipe, world, island_id = self.recipe(), self._session.world, self._session.island.id

        def work(progress: Progress) -> tuple[str, list[str]]:
            warnings: list[str] = []
            return table_changes(world, recipe(world, warn=warnings.append, progress=progress), island_id), warnings[:4]

        return work
