"""The dialog that imports any number of models, or changes how some were imported."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QSize, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFrame, QLineEdit, QPushButton, QScrollArea, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import STRETCH, LayoutItem, column, label, mouse_only, named, row
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField, browse
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.editor.features.imports.models.background import KitSurvey
from pyrelago.editor.features.imports.models.details import PRESET_TITLES, USES, ModelDetails, chooser, show_shared
from pyrelago.editor.features.imports.models.drops import models_among
from pyrelago.editor.features.imports.models.grid import KitGrid
from pyrelago.editor.features.imports.models.guesses import folder_tags
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.wording import kit_summary, kit_warnings, listed, missing_text, pack_offer
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.assets.burn_presets import BURN_PRESETS
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import Quantity
from pyrelago.world.exchange.model_files import ModelFile
from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES

_SIZE = 1080, 680
_REFRESH_MS = 100
_TYPING_MS = 300
_EMPTY = "Drop glTF, GLB, FBX or OBJ files here, or a kit's whole folder,\nor choose them with the buttons above."


class _ScaleBox(NumberBox):
    """A number box for scales of any size, which shows no needless zeros."""

    def __init__(self) -> None:
        super().__init__(Quantity("", 1e-6, 1e6, "×", "What every length is multiplied by: 0.01 for centimetres", 6), 1)
        self.setKeyboardTracking(True)
        self.setSingleStep(0.5)
        self.setFixedWidth(92)

    @override
    def textFromValue(self, value: float) -> str:
        locale = self.locale()
        locale.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)
        return locale.toString(value, "f", self.decimals()).rstrip("0").removesuffix(locale.decimalPoint())


class ModelImportDialog(FormDialog):
    """Shows a `KitPlan`, and edits it. With `again`, its models are the world's own, and none can be added."""

    def __init__(self, parent: QWidget, workers: WorkerPool, plan: KitPlan, *, again: bool = False) -> None:
        super().__init__(parent, *(("Import settings", "Apply") if again else ("Import models", "Import")))
        self.plan = plan
        self._is_again = again
        self._submit_is_due = False
        self._complaint = ""
        self._tagged: object = None
        self.scale = _ScaleBox()
        self.use = chooser(["As guessed", "Plants", "Props", "Buildings"], "What all of them are", self._choose_use)
        self.burns = chooser(["As guessed", *PRESET_TITLES], "How readily all of them catch", self._choose_preset)
        self.tags = QLineEdit(placeholderText="Words to find them by, with commas between")
        self.folder_tags = QCheckBox()
        self.folder_tags.setChecked(plan.uses_folder_tags)
        self.split = QCheckBox()
        self.missing = label()
        self.texture_folder = PathField(QFileDialog.FileMode.Directory)
        self.texture_folder.edit.setPlaceholderText("The folder that has them")
        self.grid = KitGrid(plan)
        self.details = ModelDetails(plan, "Unchanged" if again else "Default")
        self.preview = KitSurvey(workers, plan, self.grid.in_view)
        self._pack_banner = _banner(self.split)
        self._texture_banner = _banner(self.missing, self.texture_folder)
        self._for_all = QWidget()
        self._hint = label("  Click a model to see it close up.", "muted")
        self._refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._typing_timer = QTimer(self, singleShot=True, interval=_TYPING_MS)
        if again:
            self.use.setItemText(0, "As they are")
            self.burns.setItemText(0, "As they do now")
        self._lay_out()
        self._connect()
        self.setAcceptDrops(not again)
        self.resize(self.screen().availableSize().shrunkBy(self.contentsMargins() + 20).boundedTo(QSize(*_SIZE)))

    def add(self, paths: list[Path]) -> None:
        """List the models among some files and in some folders."""
        self.preview.search(paths)
        self.scale.setFocus()
        self._refresh()

    @override
    def retry(self, error: Exception) -> None:
        self._complaint = str(error)
        super().retry(error)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.preview.set_running(True)
        self._refresh()
        self.scale.setFocus()
        self.scale.selectAll()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.preview.set_running(False)
        self._refresh_timer.stop()

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.add(models_among(paths) or paths)

    @override
    def try_submit(self) -> None:
        """Enter may come before a folder has been looked through."""
        self._submit_is_due = self.preview.is_searching
        if not self._submit_is_due:
            self._take_texture_folder()
            super().try_submit()
            self._complaint = self.feedback.text() if self.isVisible() else ""

    def _lay_out(self) -> None:
        adders = [
            _button("Add files…", lambda: browse(self, QFileDialog.FileMode.ExistingFiles, self.add, MODEL_SUFFIXES)),
            _button("Add a folder…", lambda: browse(self, QFileDialog.FileMode.Directory, self.add)),
        ]
        tickers = [
            _button("Tick all", lambda: self.plan.set_fields(self.plan.entries, ticked=True)),
            _button("Tick none", lambda: self.plan.set_fields(self.plan.entries, ticked=False)),
        ]
        self._for_all.setLayout(row(label("   All are"), self.use, label("   All burn like"), self.burns, *tickers))
        self.fields.addRow("Scale", row(self.scale, self._for_all, STRETCH, *([] if self._is_again else adders)))
        self.fields.addRow("Tags", row(self.tags, self.folder_tags))
        side = mouse_only(QScrollArea(widgetResizable=True))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page = QWidget()
        page.setLayout(row(self.details, self._hint, STRETCH))
        self.details.setFixedWidth(self.details.picture.width())
        side.setWidget(page)
        side.setFixedWidth(self.details.picture.width() + 12)
        self.put_below(column(self._pack_banner, self._texture_banner, row(self.grid, side)))

    def _connect(self) -> None:
        plan = self.plan
        self.scale.valueChanged.connect(plan.set_scale)
        self.tags.textEdited.connect(self._take_tags)
        self.folder_tags.clicked.connect(self._take_tags)
        self.split.clicked.connect(lambda is_on: plan.set_split(plan.packs, is_on))
        self.texture_folder.edit.textChanged.connect(lambda _: self._typing_timer.start())
        self._typing_timer.timeout.connect(self._take_texture_folder)
        self._refresh_timer.timeout.connect(self._refresh)
        self.grid.selectionModel().selectionChanged.connect(self._refresh)
        self.preview.changed.connect(self._refresh_soon)
        self.preview.searched.connect(self._on_searched)
        plan.changed.connect(self._on_choice)
        plan.listed.connect(self._on_choice)

    def _choose_use(self, index: int) -> None:
        use: Any = (None, *USES)[index]
        self.plan.set_use(self.plan.entries, use)

    def _choose_preset(self, index: int) -> None:
        self.plan.set_preset(self.plan.entries, (None, *BURN_PRESETS)[index], guessed=index == 0)

    def _take_tags(self) -> None:
        self.plan.more_tags = self.tags.text().split(",")
        self.plan.uses_folder_tags = self.folder_tags.isChecked()
        self._on_choice()

    def _take_texture_folder(self) -> None:
        try:
            folder = self.texture_folder.path()
        except InputError:  # it is empty
            folder = None
        folder = folder if folder and os.path.isdir(folder) else None  # noqa: PTH112, since it never raises
        if folder != self.plan.texture_folder:
            self.plan.set_texture_folder(folder)

    def _on_searched(self, complaint: str) -> None:
        self._complaint = complaint
        if self._submit_is_due and not complaint:
            self.try_submit()
        self._submit_is_due &= self.preview.is_searching

    def _on_choice(self) -> None:
        self._complaint = ""
        self._refresh()

    def _refresh_soon(self) -> None:
        if not self.preview.working:
            self._refresh()
        elif not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _refresh(self) -> None:
        plan = self.plan
        entries = plan.entries
        selected = self.grid.selected
        self.preview.set_current(selected[0] if selected else None)
        self.details.show_entries(selected, self.preview.close_up)
        self._hint.setVisible(bool(entries and not selected))
        self.grid.empty_text = "Looking for models…" if self.preview.is_searching else _EMPTY
        self.grid.viewport().update()
        if not (self.scale.hasFocus() and self.scale.lineEdit().isModified()):
            self.scale.show_range(*plan.scale_range)
            if self.scale.hasFocus():
                self.scale.selectAll()
        self._for_all.setVisible(len(entries) > 1)
        show_shared(self.use, {(None, *USES).index(entry.chosen_use) for entry in entries})
        are_guessed = all(entry.preset == entry.guessed_preset for entry in entries)
        show_shared(self.burns, {0} if are_guessed else {(None, *BURN_PRESETS).index(one.preset) for one in entries})
        self._show_folder_tags()
        self._show_banners()
        summary = kit_summary(plan) if entries else ""
        self.set_description(self._complaint or summary, problem=bool(self._complaint), warnings=kit_warnings(plan))

    def _show_folder_tags(self) -> None:
        if self._tagged != len(self.plan.entries):
            self._tagged = len(self.plan.entries)
            files = (entry.origin for entry in self.plan.entries if isinstance(entry.origin, ModelFile))
            names = list(dict.fromkeys(tag for file in files for tag in folder_tags(file)))
            self.folder_tags.setText(f"And their folders' names: {listed(names):.60}".replace("&", "&&"))
            self.folder_tags.setVisible(bool(names))

    def _show_banners(self) -> None:
        plan = self.plan
        packs = plan.packs
        self._pack_banner.setVisible(bool(packs))
        if packs:
            self.split.setText(pack_offer(packs).replace("&", "&&"))
            self.split.setChecked(set(packs).isdisjoint(plan.entries))
        missing = plan.missing
        self._texture_banner.setVisible(bool(missing or self.texture_folder.edit.text()))
        self.missing.setText(missing_text(missing))


def _banner(*parts: LayoutItem) -> QFrame:
    banner = named(QFrame(), "banner")
    banner.setLayout(row(*parts, margin=7))
    return banner


def _button(text: str, clicked: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: clicked())
    return button
