"""Choosing the current brush's tip: a button that shows it, and a popup with all of them and their settings."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFrame, QListWidget, QListWidgetItem, QPushButton, QToolButton
from superqt.utils import signals_blocked

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, named, plain_tip, row
from pyrelago.editor.app.widgets.form_dialog import browse
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.app.window.brush_options.tip_library import (
    THUMBNAIL_PX,
    TipLibrary,
    TipSource,
    source_of,
    tip_name,
)
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.brushes.stroke import Brush
from pyrelago.world.edits.brushes.tip_images import TipImage
from pyrelago.world.edits.brushes.tips import BrushTip
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES

_TILE = QSize(THUMBNAIL_PX + 18, THUMBNAIL_PX + 22)
_LIST_SIZE = QSize(5 * _TILE.width() + 24, 2 * _TILE.height() + 30)
_IMAGE_FIELDS = "turn_deg", "edge_fade", "turn_jitter_deg"
_SWITCHES = {"follows_stroke": "Turn with the stroke", "pressure_sizes": "size", "pressure_strengthens": "strength"}


def tip_of(tool: Tool) -> BrushTip | None:
    """Return a tool's tip, or None if it is no brush."""
    return tool.options.tip if isinstance(tool.options, Brush) else None


class TipButton(QToolButton):
    """Shows the current brush's tip, and opens the picker. It is hidden for other tools."""

    refreshed = Signal()

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self.library = TipLibrary(session.workers, self)
        named(mouse_only(self), "choice")
        self.setText("Tip")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.clicked.connect(lambda: TipPopup(self).show())

    @property
    def tip(self) -> BrushTip:
        """The current brush's tip."""
        return tip_of(self._toolbox.current) or BrushTip()

    def refresh(self) -> None:
        """Show the current tool's tip."""
        source = source_of(self.tip)
        self.setVisible(tip_of(self._toolbox.current) is not None)
        self.setIcon(self.library.thumbnails.get(source) or icon("mdi6.image-outline"))
        self.setToolTip(plain_tip(f"The brush's shape, spacing and jitter: {tip_name(source)}"))
        self.refreshed.emit()

    def change(self, **fields: object) -> None:
        """Change some fields of the current brush's tip."""
        self._change_tool(self._toolbox.current, **fields)

    def choose(self, *sources: TipSource) -> None:
        """Give the current brush the last of some tips, once that has been read."""
        self.library.choose(list(sources), partial(self._on_read, self._toolbox.current))

    def ask_for_files(self) -> None:
        """Open a dialog for images to add as tips."""
        start = next((file.parent for file in reversed(self.library.own_files)), None)
        mode = QFileDialog.FileMode.ExistingFiles
        browse(self.window(), mode, lambda files: self.choose(*files), READ_SUFFIXES, start)

    def _on_read(self, tool: Tool, image: str | TipImage | InputError) -> None:
        if isinstance(image, InputError):
            self._session.failed.emit(image)
        else:
            self._change_tool(tool, image=image)

    def _change_tool(self, tool: Tool, **fields: object) -> None:
        if tip := tip_of(tool):
            tool.options = tool.options.replace(tip=tip.replace(**fields))
            self._toolbox.changed.emit()


class TipPopup(QFrame):
    """A popup with a thumbnail of each tip, and the current brush's spacing, turn, jitter and pen pressure."""

    def __init__(self, button: TipButton) -> None:
        super().__init__(button, Qt.WindowType.Popup)
        self.setObjectName("corner")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._button = button
        self._sources: list[TipSource] = []
        self.tiles = _tile_list()
        self.tiles.currentRowChanged.connect(lambda index: button.choose(self._sources[index]))
        self.add = QPushButton(icon("mdi6.plus"), "Add images…")
        self.add.setToolTip("Any grey image: white paints, and black does not")
        self.add.clicked.connect(self._add)
        self.forget = QPushButton("Remove")
        self.forget.setToolTip("Take this image off the list. Its file stays")
        self.forget.clicked.connect(self._forget)
        self.form = RecordForm(BrushTip)
        self.form.edited.connect(lambda name, value: button.change(**{name: value}))
        self.switches = {name: self._switch(name, text) for name, text in _SWITCHES.items()}
        follows, *pen = self.switches.values()
        pressure = row(label("A pen's pressure sets", "muted"), *pen, STRETCH)
        heading = row(label("Tip", "heading"), STRETCH, self.add, self.forget)
        self.setLayout(column(heading, self.tiles, self.form, follows, pressure, margin=10))
        self.show_tip()
        button.refreshed.connect(self.show_tip)
        button.library.changed.connect(self.show_tip)
        button.library.load_thumbnails()
        self.adjustSize()
        corner = button.mapToGlobal(QPoint(0, button.height()))
        right = button.window().mapToGlobal(button.window().rect().topRight()).x()
        self.move(right - self.width() - 8, corner.y())

    def show_tip(self) -> None:
        """Show the library, and the current brush's settings."""
        tip = self._button.tip
        self._show_library(source_of(tip))
        self.form.show_record(tip)
        for name in _IMAGE_FIELDS:
            self.form.enable_field(name, not tip.is_round)
        self.switches["follows_stroke"].setEnabled(not tip.is_round)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(tip, name))

    def _show_library(self, current: TipSource) -> None:
        library = self._button.library
        if (sources := library.sources) != self._sources:
            self._sources = sources
            with signals_blocked(self.tiles):
                self.tiles.clear()
                for source in sources:
                    QListWidgetItem(tip_name(source), self.tiles).setSizeHint(_TILE)
                self.tiles.setCurrentRow(sources.index(current) if current in sources else 0)
        for index, source in enumerate(sources):
            error = library.errors.get(source)
            waiting = icon("mdi6.alert-outline", "bad") if error else icon("mdi6.image-outline", "faint")
            self.tiles.item(index).setIcon(library.thumbnails.get(source) or waiting)
            self.tiles.item(index).setToolTip(plain_tip(str(error or source)))
        self.forget.setEnabled(isinstance(sources[self.tiles.currentRow()], Path))

    def _switch(self, name: str, text: str) -> QCheckBox:
        switch = QCheckBox(text)
        switch.setToolTip(str(BrushTip.model_fields[name].description))
        switch.clicked.connect(lambda on: self._button.change(**{name: on}))
        return switch

    def _add(self) -> None:
        self.close()
        self._button.ask_for_files()

    def _forget(self) -> None:
        if isinstance(file := self._sources[self.tiles.currentRow()], Path):
            if source_of(self._button.tip) == file:
                self._button.choose(self._sources[0])
            self._button.library.forget(file)


def _tile_list() -> QListWidget:
    tiles = named(QListWidget(), "tiles")
    tiles.setViewMode(QListWidget.ViewMode.IconMode)
    tiles.setMovement(QListWidget.Movement.Static)
    tiles.setIconSize(QSize(THUMBNAIL_PX, THUMBNAIL_PX))
    tiles.setGridSize(_TILE)
    tiles.setFixedSize(_LIST_SIZE)
    return tiles
