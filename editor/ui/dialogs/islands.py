"""The dialogs that ask what to make an island from, for a new world or for this one."""

import re
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from pyrelago.editor.session.previews.heightmap import preview_heightmap
from pyrelago.editor.session.previews.raster_file import SIDE_PX, RasterPreview
from pyrelago.editor.ui.dialogs.parts import FormDialog
from pyrelago.editor.ui.dialogs.previews import Preview
from pyrelago.editor.ui.dialogs.raster_source import RasterSource
from pyrelago.editor.ui.kit.forms import NumberBox
from pyrelago.editor.ui.work.making import Recipe
from pyrelago.streaming.workers import Workers
from pyrelago.world.creating import flat_grid, flat_world, heightmap_world
from pyrelago.world.generate.single import KINDS, generated_world, plot_for
from pyrelago.world.grid import DEFAULT_SPACING_M
from pyrelago.world.limits import MAX_SPACING_M, MIN_SPACING_M
from pyrelago.world.palette import default_palette
from pyrelago.world.progress import Progress
from pyrelago.world.record import Quantity


class IslandDialog(FormDialog):
    def __init__(self, parent: QWidget, title: str, width_m: float) -> None:
        super().__init__(parent, title, "Create")
        self.width_m = NumberBox(Quantity("", 0, 65_544, "m", "From west to east", 0), width_m)
        self.spacing = NumberBox(
            Quantity("", MIN_SPACING_M, MAX_SPACING_M, "m", "Between samples", 2), DEFAULT_SPACING_M
        )

    @property
    def island_name(self) -> str:
        """What to call it, in a world that has others."""
        return "Island"

    @abstractmethod
    def recipe(self) -> Recipe: ...

    def _add_size(self) -> None:
        self.fields.addRow("Width", self.width_m)
        self.fields.addRow("Spacing", self.spacing)

    def _add_material(self, *first: str) -> QComboBox:
        box = QComboBox()
        box.addItems([*first, *(material.name for material in default_palette())])
        self.fields.addRow("Material", box)
        return box


class FlatDialog(IslandDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, 1024)
        self._add_size()
        self.material = self._add_material()

    def recipe(self) -> Recipe:
        width_m, spacing_m, material = self.width_m.value(), self.spacing.value(), self.material.currentText()
        flat_grid(width_m, spacing_m)
        return lambda warn, progress: flat_world(width_m, spacing_m=spacing_m, material=material)


class GeneratedDialog(IslandDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, 2000)
        self.kind, self.seed = QComboBox(), NumberBox(Quantity("", 0, 2**31 - 1, "", "Each gives another island", 0), 1)
        self.kind.addItems(list(KINDS))
        self.fields.addRow("Kind", self.kind)
        self._add_size()
        self.fields.addRow("Seed", self.seed)
        self.tell("It is eroded, dressed and planted, as the demo's islands are.")

    @property
    def island_name(self) -> str:
        return self.kind.currentText().title()

    def recipe(self) -> Recipe:
        kind, width_m, spacing_m, seed = (
            self.kind.currentText(),
            self.width_m.value(),
            self.spacing.value(),
            round(self.seed.value()),
        )
        plot_for(kind, width_m, spacing_m, seed)
        return lambda warn, progress: generated_world(kind, width_m, spacing_m=spacing_m, seed=seed, progress=progress)


class HeightmapDialog(IslandDialog):
    def __init__(self, parent: QWidget, title: str, workers: Workers, file: Path | None = None) -> None:
        super().__init__(parent, title, 0)
        self.source = RasterSource("m", file)
        self.width_m.setSpecialValueText("The file's own")
        self.fields.addRow("File", self.source.file)
        self._add_size()
        self.material = self._add_material("By height and slope")
        self.source.add_details(self)
        self.tell("A 16-bit PNG, EXR, GeoTIFF or other elevation file; or any one tile of a tiled build.")
        self.preview = Preview(self, workers, SIDE_PX, self._plan, self._show)
        self.source.on_change(self.preview.ask)
        for box in (self.width_m, self.spacing, self.source.low, self.source.high):
            box.setKeyboardTracking(True)
        for signal in (self.width_m.valueChanged, self.spacing.valueChanged, self.material.currentIndexChanged):
            signal.connect(lambda _: self.preview.ask())
        if file:
            self.preview.ask()

    @property
    def island_name(self) -> str:
        stem = self.source.file.path().stem
        return re.sub(r"(?i)([-_ ][xy]\d+){2}$", "", stem)[:70].strip() or super().island_name

    def recipe(self) -> Recipe:
        return partial(heightmap_world, self.source.file.path(), **self._options())

    def _options(self) -> dict[str, Any]:
        material = self.material.currentText() if self.material.currentIndex() else None
        size = {"spacing_m": self.spacing.value(), "width_m": self.width_m.value() or None}
        return {**size, "material": material, "range_m": self.source.range(), **self.source.options()}

    def _plan(self) -> Callable[[Progress], RasterPreview]:
        file, options = self.source.file.path(), self._options()
        return lambda progress: preview_heightmap(file, progress, **options)

    def _show(self, preview: RasterPreview) -> None:
        self.source.offer(preview.file)
        self.preview.present(preview)
