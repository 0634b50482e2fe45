"""The dialogs that ask what to make an island from, for a new world or for this one."""

import re
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget
from typing_extensions import override

from pyrelago.editor.app.dialogs.crop_fields import CropFields
from pyrelago.editor.app.dialogs.preview import PreviewPane
from pyrelago.editor.app.dialogs.raster_fields import RasterFields
from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.previews.heightmap import HeightmapPreview, preview_heightmap
from pyrelago.editor.app.previews.heightmap_file import HeightmapCache
from pyrelago.editor.app.previews.raster_file import SIDE_PX
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.grid import DEFAULT_SPACING_M
from pyrelago.world.core.limits import MAX_SPACING_M, MIN_SPACING_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Quantity
from pyrelago.world.exchange.new_worlds import flat_grid, flat_world, heightmap_world
from pyrelago.world.generate.single_island import ISLAND_KINDS, generated_world, island_recipe
from pyrelago.world.terrain.palette import default_palette


class IslandDialog(FormDialog):
    """The base class of dialogs that make an island, with fields for its width and spacing."""

    def __init__(self, parent: QWidget, title: str, width_m: float) -> None:
        super().__init__(parent, title, "Create")
        self.width_m = NumberBox(Quantity("", 0, 65_544, "m", "From west to east", 0), width_m)
        self.spacing = NumberBox(
            Quantity("", MIN_SPACING_M, MAX_SPACING_M, "m", "Between samples", 2), DEFAULT_SPACING_M
        )

    @property
    def island_name(self) -> str:
        """The name for the island, in a world that has others."""
        return "Island"

    @abstractmethod
    def world_builder(self) -> WorldBuilder:
        """Return the function that makes a world with this island. Raises `InputError` for a bad entry."""

    def _add_size(self) -> None:
        self.fields.addRow("Width", self.width_m)
        self.fields.addRow("Spacing", self.spacing)

    def _add_material(self, *first: str) -> QComboBox:
        box = QComboBox()
        box.addItems([*first, *(material.name for material in default_palette())])
        self.fields.addRow("Material", box)
        return box


class FlatDialog(IslandDialog):
    """Asks for the size and material of a flat island."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, 1024)
        self._add_size()
        self.material = self._add_material()

    @override
    def world_builder(self) -> WorldBuilder:
        width_m = self.width_m.value()
        spacing_m = self.spacing.value()
        material = self.material.currentText()
        flat_grid(width_m, spacing_m)  # refuses a bad size while the dialog is still open
        return lambda warn, progress: flat_world(width_m, spacing_m=spacing_m, material=material)


class GeneratedDialog(IslandDialog):
    """Asks for the kind, size and seed of a generated island."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, 2000)
        self.kind = QComboBox()
        self.seed = NumberBox(Quantity("", 0, 2**31 - 1, "", "Each gives another island", 0), 1)
        self.kind.addItems(list(ISLAND_KINDS))
        self.fields.addRow("Kind", self.kind)
        self._add_size()
        self.fields.addRow("Seed", self.seed)
        self.set_description("It is eroded, dressed and planted, as the demo's islands are.")

    @property
    @override
    def island_name(self) -> str:
        return self.kind.currentText().title()

    @override
    def world_builder(self) -> WorldBuilder:
        kind = self.kind.currentText()
        width_m = self.width_m.value()
        spacing_m = self.spacing.value()
        seed = round(self.seed.value())
        island_recipe(kind, width_m, spacing_m, seed)  # refuses a bad size while the dialog is still open
        return lambda warn, progress: generated_world(kind, width_m, spacing_m=spacing_m, seed=seed, progress=progress)


class HeightmapDialog(IslandDialog):
    """Asks for a heightmap file and how to read and crop it, and previews the island."""

    def __init__(self, parent: QWidget, title: str, workers: WorkerPool, file: Path | None = None) -> None:
        super().__init__(parent, title, 0)
        self.source = RasterFields("m", file)
        self.width_m.setSpecialValueText("The file's own")
        self.spacing.setMinimum(0)
        self.spacing.setSpecialValueText(f"{DEFAULT_SPACING_M:g} m, if that fits")
        self.spacing.setValue(0)
        self.fields.addRow("File", self.source.file)
        self._add_size()
        self.material = self._add_material("By height and slope")
        self.source.add_details(self)
        self.crop = CropFields(self._follow_crop)
        self.crop.add_to(self)
        self._cache = HeightmapCache()
        self.set_description("A 16-bit PNG, EXR, GeoTIFF or other elevation file; or any one tile of a tiled build.")
        self.preview = PreviewPane(self, workers, SIDE_PX, self._preview_work, self._show_preview)
        self.source.on_change(self.preview.ask)
        for box in (self.width_m, self.spacing, self.source.low, self.source.high):
            box.setKeyboardTracking(True)
        for signal in (self.width_m.valueChanged, self.spacing.valueChanged, self.material.currentIndexChanged):
            signal.connect(lambda _: self.preview.ask())
        if file:
            self.preview.ask()

    @property
    @override
    def island_name(self) -> str:
        stem = self.source.file.path().stem
        return re.sub(r"(?i)([-_ ][xy]\d+){2}$", "", stem)[:70].strip() or super().island_name

    @override
    def world_builder(self) -> WorldBuilder:
        cropping = self.crop.options()
        return partial(
            heightmap_world,
            self.source.file.path(),
            spacing_m=self.spacing.value() or None,
            material=self._material(),
            crop=cropping.box_m,
            turn_deg=cropping.turn_deg or 0.0,
            sea_level_m=cropping.sea_level_m or 0.0,
            shore_m=cropping.shore_m or 0.0,
            width_m=self.width_m.value() or None,
            range_m=self.source.range(),
            **self.source.options(),
        )

    def _material(self) -> str | None:
        return self.material.currentText() if self.material.currentIndex() else None

    def _follow_crop(self) -> None:
        self.width_m.setSpecialValueText("The crop's own" if self.crop.cropped.isChecked() else "The file's own")
        self.preview.follow()

    def _preview_work(self) -> Callable[[Progress], HeightmapPreview]:
        source = self.source.heightmap_source()
        size = self.spacing.value() or None, self.width_m.value() or None
        return partial(preview_heightmap, self._cache, source, self.crop.options(), *size, self._material())

    def _show_preview(self, preview: HeightmapPreview) -> None:
        self.source.offer(preview.island.file)
        self.crop.show_preview(preview)
        self.preview.present(preview.island)
