"""The import dialog's pane for the selected models: a close-up, and the choices that are theirs alone."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, text_label
from pyrelago.editor.app.widgets.form_dialog import naming_fields
from pyrelago.editor.app.widgets.forms import MIXED, NumberBox
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.imports.models.entry import KitEntry
from pyrelago.editor.features.imports.models.painting import paint_beside_person
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.survey import CloseUp
from pyrelago.editor.features.imports.models.wording import counted, entry_facts, entry_warnings
from pyrelago.world.assets.burn_presets import BURN_PRESETS
from pyrelago.world.core.record import Quantity

USES = {"plant": "Plant or rock, to scatter", "prop": "Prop, which burns as one", "building": "Building, in parts"}
PRESET_TITLES = [f"{preset.name} ({preset.flammability:g} ×)" for preset in BURN_PRESETS]
_PANE_PX = 150
_CAPTION_PX = 18
_GHOST_OPACITY = 0.2


def chooser(titles: Sequence[str], tip: str, chosen: Callable[[int], object]) -> QComboBox:
    """Return a combo box that reports the designer's choices, and shows a dash while it has none."""
    box = QComboBox(placeholderText=MIXED)
    box.setStyleSheet(f"placeholder-text-color: {COLOURS['text']}")
    box.setToolTip(tip)
    box.addItems(titles)
    box.activated.connect(lambda index: chosen(index))
    return box


def show_shared(box: QComboBox, indices: set[int]) -> None:
    """Show the choice that some models share, or a dash."""
    box.setCurrentIndex(indices.pop() if len(indices) == 1 else -1)


class CloseUpView(QWidget):
    """A model beside a person, and by itself. Of a plant, the second shows what a fire leaves, and takes clicks."""

    surface_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(2 * _PANE_PX + 18, _PANE_PX + _CAPTION_PX + 12)
        self.setMouseTracking(True)
        self.close_up: CloseUp | None = None
        self.pane = QRectF(_PANE_PX + 12, 6, _PANE_PX, _PANE_PX)
        self._pixmaps: list[QPixmap] = []
        self._metres_per_unit = 1.0

    def show_model(self, close_up: CloseUp | None, metres_per_unit: float) -> None:
        """Show a close-up at a scale, or nothing."""
        if close_up and close_up is not self.close_up:
            pictures = (one for one in (close_up.picture.texels, close_up.wood_texels) if one is not None)
            self._pixmaps = [pixmap_of(texels, premultiplied=True) for texels in pictures]
        self.close_up = close_up
        self._metres_per_unit = metres_per_unit
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(COLOURS["line"]))
            painter.drawRoundedRect(self.rect(), 5, 5)
            if not self.close_up:
                return
            whole, *wood = self._pixmaps
            left = self.pane.translated(-_PANE_PX - 6, 0)
            paint_beside_person(painter, left, whole, self.close_up.picture, self._metres_per_unit)
            painter.setOpacity(_GHOST_OPACITY if wood else 1)
            for pixmap in self._pixmaps:
                painter.drawPixmap(self.pane, pixmap, QRectF(pixmap.rect()))
                painter.setOpacity(1)
            painter.setPen(QColor(COLOURS["text"]))
            for pane, text in ((left, "Beside a person"), (self.pane, "After a fire" if wood else "Close up")):
                caption = QRectF(pane.left(), pane.bottom() + 3, _PANE_PX, _CAPTION_PX)
                painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, text)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_over = self._surface_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_over else Qt.CursorShape.ArrowCursor)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (surface := self._surface_at(event.position())) is not None:
            self.surface_clicked.emit(surface)

    def _surface_at(self, position: QPointF) -> str | None:
        if not self.close_up or (surface_map := self.close_up.surface_map) is None:
            return None
        x, y = ((position - self.pane.topLeft()) * len(surface_map) / _PANE_PX).toTuple()
        is_inside = min(x, y) >= 0 and max(x, y) < len(surface_map)
        index = surface_map[int(y), int(x)] if is_inside else -1
        return list(self.close_up.surfaces)[index] if index >= 0 else None


class ModelDetails(QWidget):
    """Edits the selected entries. A name, a height and a plant's surfaces are edited only while one is selected."""

    def __init__(self, plan: KitPlan, usual_burning: str) -> None:
        super().__init__()
        self._plan = plan
        self._entries: list[KitEntry] = []
        self.picture = CloseUpView()
        self.title = label(style="heading")
        self.name = QLineEdit(maxLength=80)
        self.use = chooser(list(USES.values()), "What it is", self._choose_use)
        self.burns = chooser([usual_burning, *PRESET_TITLES], "How readily it catches", self._choose_preset)
        self.height_m = NumberBox(Quantity("", 0, 1e6, "m", "Sets the Scale of all, so that it is this tall", 2))
        self.height_m.setKeyboardTracking(True)
        self.z_up = QCheckBox("It lies on its back: its z is up")
        self.vertex_colours = QCheckBox("Use its vertex colours")
        self.vertex_colours.setToolTip("Some files keep weights for the wind there, and not colours")
        self.split = QCheckBox()
        self.surfaces = QListWidget()
        self.surfaces.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._surfaces_title = label("What burns away. Click here, or in the picture.", "muted")
        self.facts = text_label("muted")
        self.warnings = text_label("problem")
        self._fields = QFormLayout()
        self._fields.setVerticalSpacing(4)
        fields = {"Name": self.name, "It is a": self.use, "Burns like": self.burns, "Height": self.height_m}
        for title, field in fields.items():
            self._fields.addRow(title, field)
        ticks = self.z_up, self.vertex_colours, self.split, self._surfaces_title, self.surfaces
        self.setLayout(column(self.picture, self.title, self._fields, *ticks, self.warnings, self.facts, STRETCH))
        self.name.textEdited.connect(self._rename)
        self.height_m.valueChanged.connect(lambda height_m: plan.set_height(self._entries[0], height_m))
        self.z_up.clicked.connect(lambda is_on: plan.set_options(self._entries, z_up=is_on))
        self.vertex_colours.clicked.connect(lambda is_on: plan.set_options(self._entries, vertex_colours=is_on))
        self.split.clicked.connect(lambda is_on: plan.set_split([one.whole or one for one in self._entries], is_on))
        self.surfaces.itemPressed.connect(lambda item: self._toggle_surface(item.text()))
        self.picture.surface_clicked.connect(self._toggle_surface)

    def show_entries(self, entries: list[KitEntry], close_up: CloseUp | None) -> None:
        """Show some entries, with the first one's close-up. A field that is being typed in is left alone."""
        is_other = entries != self._entries
        self._entries = entries
        self.setVisible(bool(entries))
        if not entries:
            return
        first = entries[0]
        is_single = len(entries) == 1
        surveyed = [entry.facts for entry in entries if entry.facts]
        self.picture.show_model(close_up if first.facts else None, first.metres_per_unit)
        self.title.setText(counted(len(entries), "selected model"))
        self.title.setVisible(not is_single)
        self._fields.setRowVisible(self.name, is_single)
        self._fields.setRowVisible(self.height_m, is_single)
        if is_other or not self.name.hasFocus():
            self.name.setText(first.name)
        self.height_m.setEnabled(bool(first.facts))
        if is_other or not self.height_m.hasFocus():
            with signals_blocked(self.height_m):
                self.height_m.setValue(first.size_m[1] if first.size_m else 0)
        show_shared(self.use, {list(USES).index(entry.use) if entry.use else -1 for entry in entries})
        show_shared(self.burns, {(None, *BURN_PRESETS).index(entry.preset) for entry in entries})
        has_scene = any(entry.options.from_scene for entry in entries)
        self.z_up.setVisible(not has_scene)
        self.z_up.setChecked(all(entry.options.z_up for entry in entries))
        self.vertex_colours.setVisible(any(facts.has_vertex_colours for facts in surveyed))
        self.vertex_colours.setChecked(any(map(_uses_vertex_colours, entries)))
        whole = None if has_scene else (first.whole or first).facts
        self.split.setVisible(bool(is_single and whole and whole.things and not (whole.is_pack or first.whole)))
        self.split.setText(f"Split it into its {len(whole.things) if whole else 0:,} top-level things")
        self.split.setChecked(False)
        self._show_surfaces(close_up.surfaces if close_up and is_single and first.use == "plant" else {})
        self.facts.setText(entry_facts(self._plan, first) if is_single else "")
        self.warnings.setText(naming_fields("\n".join(entry_warnings(first))) if is_single else "")
        self.warnings.setVisible(bool(self.warnings.text()))

    def _show_surfaces(self, surfaces: dict[str, bool]) -> None:
        if list(surfaces) != [self.surfaces.item(row).text() for row in range(self.surfaces.count())]:
            self.surfaces.clear()
            for name in surfaces:
                QListWidgetItem(name, self.surfaces).setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.surfaces.setFixedHeight(self.surfaces.sizeHintForRow(0) * min(len(surfaces), 4) + 6)
        for row, name in enumerate(surfaces):
            is_leafy = self._is_leafy(name)
            self.surfaces.item(row).setCheckState(Qt.CheckState.Checked if is_leafy else Qt.CheckState.Unchecked)
        for widget in (self.surfaces, self._surfaces_title):
            widget.setVisible(bool(surfaces))

    def _is_leafy(self, surface: str) -> bool:
        """The close-up may be a click behind the options."""
        options = self._entries[0].options
        guesses = self.picture.close_up.surfaces if self.picture.close_up else {}
        return surface in options.leaves or (surface not in options.wood and guesses.get(surface, False))

    def _toggle_surface(self, surface: str) -> None:
        self._plan.set_leafy(self._entries[0], surface, not self._is_leafy(surface))

    def _rename(self, name: str) -> None:
        if name.strip():
            self._plan.set_fields(self._entries, name=name.strip())

    def _choose_use(self, index: int) -> None:
        use: Any = list(USES)[index]
        self._plan.set_use(self._entries, use)

    def _choose_preset(self, index: int) -> None:
        self._plan.set_preset(self._entries, (None, *BURN_PRESETS)[index])


def _uses_vertex_colours(entry: KitEntry) -> bool:
    chosen = entry.options.vertex_colours
    return bool(entry.facts and entry.facts.uses_vertex_colours) if chosen is None else chosen
