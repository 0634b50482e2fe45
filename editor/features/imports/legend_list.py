"""The list that gives a material to each channel, colour or code of a picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QScrollArea, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import label, list_materials, row
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.world.terrain.palette import Palette

_MAX_HEIGHT_PX = 250


class LegendEntry(NamedTuple):
    """One row of the legend: a channel, colour or code, and its initial material."""

    key: str
    title: str
    colour: str | None
    material: str | None
    """The initial choice. It is empty to keep the ground, and None if the designer must choose."""


class _Chooser(QComboBox):
    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Let the wheel scroll the list, and not change the choice that passes under it."""
        event.ignore()


class LegendList(QScrollArea):
    """A scrolling list with a choice of material for each legend entry."""

    def __init__(self, palette: Palette, changed: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.boxes: dict[str, QComboBox] = {}
        self._palette = palette
        self._changed = changed
        self._entries: Sequence[LegendEntry] = ()
        self.hide()

    def chosen(self) -> dict[str, str]:
        """Return the material's name for each key that has been given one."""
        return {key: box.currentData() for key, box in self.boxes.items() if box.currentData() is not None}

    def show_entries(self, entries: Sequence[LegendEntry]) -> bool:
        """List these, keeping what was chosen for any that stay. Returns whether the list changed."""
        if entries == self._entries:
            return False
        chosen = self.chosen()
        self._entries = entries
        self.boxes = {}
        page = QWidget()
        form = QFormLayout(page)
        form.setContentsMargins(0, 0, 0, 0)
        for entry in entries:
            box = self._chooser(entry, chosen.get(entry.key, entry.material))
            self.boxes[entry.key] = box
            patch = label()
            if entry.colour:
                patch.setPixmap(swatch(entry.colour).pixmap(14))
            line = row(patch, box)
            line.setStretchFactor(box, 1)
            form.addRow(label(entry.title), line)
        self.setWidget(page)
        self.setFixedHeight(min(page.sizeHint().height(), _MAX_HEIGHT_PX))
        self.setVisible(bool(entries))
        return True

    def _chooser(self, entry: LegendEntry, material: str | None) -> QComboBox:
        box = _Chooser()
        list_materials(box, self._palette)
        box.insertItem(0, "Leave the ground as it is", "")
        if entry.material is None:
            box.insertItem(0, "Choose…", None)
        box.setCurrentIndex(0 if material is None else box.findData(material))
        box.currentIndexChanged.connect(lambda _: self._changed())
        return box
