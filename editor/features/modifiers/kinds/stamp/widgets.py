"""The stamps' tiles, the dialog for a file that needs options, and the row that changes a stamp's image."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QSizePolicy, QWidget
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.dialogs.raster_fields import ENCODING_CHOICES, chooser, raster_field
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import (
    STRETCH,
    column,
    label,
    mouse_only,
    named,
    plain_button,
    plain_tip,
    row,
)
from pyrelago.editor.app.widgets.form_dialog import FormDialog, browse, naming_fields
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.features.modifiers.kinds.stamp.library import (
    THUMBNAIL_PX,
    OwnStamp,
    StampEntry,
    StampLibrary,
    entry_name,
)
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.modifiers import put_modifier
from pyrelago.world.exchange.rasters.stamps import StampSource
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.stamp import Stamp

_TILE = QSize(THUMBNAIL_PX + 14, THUMBNAIL_PX + 22)
_TILES_PER_ROW = 4
_MOST_ROWS = 2
_READING_OPTIONS = "--raw", "--channel", "--encoding"


def add_stamp_files(editor: Editor, paths: list[Path]) -> None:
    """Add heightmaps to the library, and choose the last. A file that could be read in two ways gets a dialog."""
    for path in paths:
        _choose(editor, OwnStamp(str(path)))


def _choose(editor: Editor, entry: StampEntry) -> None:
    def failed(error: InputError) -> None:
        if isinstance(entry, OwnStamp) and any(option in str(error) for option in _READING_OPTIONS):
            _ask_how_to_read(editor, entry, error)
        else:
            editor.session.failed.emit(error)

    editor.session.extension(StampLibrary).choose(entry, lambda text: editor.notify(naming_fields(text)), failed)


def _ask_how_to_read(editor: Editor, entry: OwnStamp, error: InputError) -> None:
    def submit() -> None:
        texts = (field.text().strip() or None for field in (raw, channel))
        _choose(editor, OwnStamp(str(file.path()), next(texts), next(texts), encoding.currentData()))

    dialog = FormDialog(editor.window, "Add a stamp", "Add")
    file = raster_field(Path(entry.path))
    raw = QLineEdit(entry.raw or "", placeholderText="As 1025x1025:u16le, or 512x512x4:u8")
    channel = QLineEdit(entry.channel or "", placeholderText="Its name, or its number from 1")
    encoding = chooser(ENCODING_CHOICES)
    encoding.setCurrentIndex(max(encoding.findData(entry.encoding), 0))
    for title, field in (("File", file), ("Raw layout", raw), ("Channel", channel), ("Encoding", encoding)):
        dialog.fields.addRow(title, field)
    dialog.set_description(str(error), problem=True)
    dialog.ask(submit)


def _icon_of(library: StampLibrary, entry: StampEntry) -> QIcon:
    preview = library.previews.get(entry)
    if preview is None:
        return icon("mdi6.image-outline", "faint")
    if isinstance(preview, InputError):
        return icon("mdi6.alert-outline", "bad")
    pixmap = pixmap_of(preview)
    thumbnail = QIcon(pixmap)
    thumbnail.addPixmap(pixmap, QIcon.Mode.Selected)
    return thumbnail


def _tip_of(library: StampLibrary, entry: StampEntry) -> str:
    place = entry if isinstance(entry, str) else entry.path if isinstance(entry, OwnStamp) else f"art/{entry.path}"
    return plain_tip(str(library.error_of(entry) or place))


class StampTiles(QWidget):
    """A thumbnail of each stamp in the library. A click chooses the one that the tool places."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._library = editor.session.extension(StampLibrary)
        self._entries: list[StampEntry] = []
        self.tiles = named(mouse_only(QListWidget()), "tiles")
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode)
        self.tiles.setMovement(QListWidget.Movement.Static)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tiles.setIconSize(QSize(THUMBNAIL_PX, THUMBNAIL_PX))
        self.tiles.setGridSize(_TILE)
        self.tiles.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tiles.itemClicked.connect(lambda item: _choose(editor, self._entries[self.tiles.row(item)]))
        self.add = plain_button("mdi6.plus", "Add heightmaps as stamps. You can also drop them here", self._browse)
        self.forget = plain_button("mdi6.minus", "Take this file off the list. The file stays", self._forget)
        self.setLayout(column(row(label("Stamps", "heading"), STRETCH, self.add, self.forget), self.tiles))
        self._library.changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        library = self._library
        if not self.isVisible():
            return
        library.load_previews()
        if (entries := library.entries) != self._entries:
            self._entries = entries
            self.tiles.clear()
            for entry in entries:
                QListWidgetItem(entry_name(entry), self.tiles).setSizeHint(_TILE)
            rows = min(-(-len(entries) // _TILES_PER_ROW), _MOST_ROWS)
            self.tiles.setFixedHeight(rows * _TILE.height() + 8)
        for index, entry in enumerate(entries):
            self.tiles.item(index).setIcon(_icon_of(library, entry))
            self.tiles.item(index).setToolTip(_tip_of(library, entry))
        self.tiles.setCurrentRow(entries.index(library.chosen) if library.chosen in entries else -1)
        self.forget.setEnabled(bool(self._removable()))

    def _removable(self) -> list[OwnStamp]:
        """Return the chosen file, or else those that can no longer be read, which cannot be chosen."""
        library = self._library
        if isinstance(library.chosen, OwnStamp):
            return [library.chosen]
        return [own for own in library.own_files if library.error_of(own)]

    def _browse(self) -> None:
        start = next((Path(own.path).parent for own in reversed(self._library.own_files)), None)
        mode = QFileDialog.FileMode.ExistingFiles
        browse(self.window(), mode, partial(add_stamp_files, self._editor), READ_SUFFIXES, start)

    def _forget(self) -> None:
        for own in self._removable():
            self._library.forget(own)


class StampImageRow(QWidget):
    """Shows the selected stamp's image, and gives it another from the library."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._session = editor.session
        self._library = editor.session.extension(StampLibrary)
        self._modifiers = editor.session.extension(ModifierEditor)
        self._entries: list[StampEntry] = []
        self.box = mouse_only(QComboBox(), "The heightmap that it is made of")
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.activated.connect(self._on_chosen)
        self.problem = label(style="problem", wrap=True)
        title = label("Image", "muted")
        title.setMinimumWidth(62)
        line = row(title, self.box)
        line.setStretch(1, 1)
        self.setLayout(column(line, self.problem))
        self._library.changed.connect(self._refresh)
        editor.session.world_changed.connect(self._on_world_changed)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _on_world_changed(self) -> None:
        if isinstance(stamp := self._modifiers.selected, Stamp) and self._entries[:1] != [stamp.image]:
            self._refresh()

    def _refresh(self) -> None:
        stamp = self._modifiers.selected
        library = self._library
        if not (isinstance(stamp, Stamp) and self.isVisible()):
            return
        library.load_previews(stamp.image)
        self._entries = list(dict.fromkeys([stamp.image, *library.entries]))
        with signals_blocked(self.box):
            self.box.clear()
            for entry in self._entries:
                self.box.addItem(_icon_of(library, entry), entry_name(entry))
        error = library.error_of(stamp.image)
        self.problem.setText(str(error or ""))
        self.problem.setVisible(error is not None)

    def _on_chosen(self, index: int) -> None:
        if isinstance(stamp := self._modifiers.selected, Stamp) and index:
            self._library.read(self._entries[index], partial(self._give_image, self._session.island.id, stamp.id))

    def _give_image(self, island_id: str, stamp_id: str, source: StampSource) -> None:
        def change(world: World, progress: Progress) -> World:
            island = world.island_with_id(island_id)
            if (stamp := next((one for one in island.stack.modifiers if one.id == stamp_id), None)) is None:
                return world  # it was removed while the file was being read
            world, image = source.put_in(world)
            return put_modifier(world, stamp.replace(image=image), island=island.name, progress=progress)

        self._session.slow_edits.run("Change the stamp's image", change)
