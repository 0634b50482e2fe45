"""The dialog that imports a mesh."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QWidget

from pyrelago.editor.app.dialogs.preview import PreviewPane, pixmap_of
from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.editor.features.imports.model_preview import SIDE_PX, ModelPreview, preview_model
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.limits import MAX_PART_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Quantity
from pyrelago.world.exchange.models import import_model
from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES

_USES = {
    "plant": "Plant or rock, to scatter",
    "prop": "Prop, which burns as one",
    "building": "Building, or a part of one",
}


class ModelImportDialog(FormDialog):
    """Asks for a mesh file and how to use it, and previews the result."""

    def __init__(self, parent: QWidget, workers: WorkerPool, file: Path | None, use: str) -> None:
        super().__init__(
            parent,
            "Import a model",
            "Import",
            "A glTF, GLB or OBJ file. Under the name of an earlier one, it replaces that.",
        )
        self.file = PathField(QFileDialog.FileMode.ExistingFile, file, MODEL_SUFFIXES)
        self.use = QComboBox()
        for id, description in _USES.items():
            self.use.addItem(description, id)
        self.use.setCurrentIndex(self.use.findData(use))
        self.name = QLineEdit(maxLength=80, placeholderText="The file's own")
        self.z_up = QCheckBox("It lies on its back: its z is up")
        self.height_m = NumberBox(Quantity("", 0, MAX_PART_M, "m", "It is scaled to this", 2))
        self.height_m.setSpecialValueText("The file's own")
        self.height_m.setKeyboardTracking(True)
        self.burns = NumberBox(Quantity("", -0.01, 1, "×", "How readily it catches; 0 for a rock", 2), -0.01)
        self.burns.setSpecialValueText("As is usual")
        for title, field in (
            ("File", self.file),
            ("Use it as", self.use),
            ("Name", self.name),
            ("Height", self.height_m),
            ("Z up", self.z_up),
            ("Burns", self.burns),
        ):
            self.fields.addRow(title, field)
        self.preview = PreviewPane(self, workers, SIDE_PX, self._preview_job, self._show_preview)
        for signal in (
            self.file.edit.textChanged,
            self.use.currentIndexChanged,
            self.height_m.valueChanged,
            self.z_up.toggled,
        ):
            signal.connect(lambda _: self.preview.ask())
        if file:
            self.preview.ask()

    @property
    def asset_name(self) -> str:
        """The name that was typed, or else the file's."""
        return self.name.text().strip() or self.file.path().stem[:80].strip()

    def world_builder(self) -> WorldBuilder:
        """Return the function that imports the model into a world, with the form's present values."""
        file, use, height_m, z_up = self._values()
        name = self.asset_name
        burns = self.burns.value() if self.burns.value() >= 0 else None
        return lambda world, warn, progress: import_model(
            world, use, file, name=name, height_m=height_m, burns=burns, z_up=z_up, warn=warn, progress=progress
        )

    def _values(self) -> tuple[Path, str, float | None, bool]:
        return self.file.path(), self.use.currentData(), self.height_m.value() or None, self.z_up.isChecked()

    def _preview_job(self) -> Callable[[Progress], ModelPreview]:
        values = self._values()
        return lambda progress: preview_model(*values, progress)

    def _show_preview(self, preview: ModelPreview) -> None:
        self.preview.picture.setPixmap(pixmap_of(preview.picture, premultiplied=True))
        self.set_description(preview.facts, warnings=preview.warnings)
