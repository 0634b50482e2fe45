"""The part of an imported asset's form that says what it is made from."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, row, text_label
from pyrelago.editor.features.imports.originals.watcher import OriginalsWatcher
from pyrelago.streaming.workers import Job
from pyrelago.world.assets.sources.levels import derive_levels
from pyrelago.world.assets.sources.model import SourceAsset
from pyrelago.world.assets.sources.shapes import read_shapes
from pyrelago.world.core.errors import InputError

_MAX_COUNTS_KEPT = 1000


class SourcePanel(QWidget):
    """Shows the selected asset's file, original, triangles, levels of detail and missing textures."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._session = editor.session
        self._choice = editor.session.extension(AssetChoice)
        self._watcher = editor.component(OriginalsWatcher)
        self._counts: dict[str, str] = {}
        """What is said of a source's triangles, by its checksum."""
        self._is_counting = False
        self.facts = text_label("muted")
        self.missing = text_label("problem")
        action = editor.actions["import.again"]
        self.settings = mouse_only(
            QPushButton(action.text()), "Its scale, foliage, vertex colours and missing textures"
        )
        self.settings.clicked.connect(action.trigger)
        self.reload = mouse_only(QPushButton("Reload"), "Import its scene again, and keep its settings")
        self.reload.clicked.connect(editor.actions["import.reload"].trigger)
        heading = row(label("Source", "heading"), STRETCH, self.reload, self.settings)
        self.setLayout(column(heading, self.facts, self.missing))
        self._session.world_changed.connect(self._refresh)
        self._choice.imported.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        assets = list(self._choice.selected_sources())
        self.reload.setVisible(any(asset.source.from_scene for asset in assets))
        missing = dict.fromkeys(name for asset in assets for name in asset.source.missing)
        self.missing.setText(f"Missing: {', '.join(missing)}")
        self.missing.setVisible(bool(missing))
        if len(assets) != 1:
            self.facts.setText(f"{len(assets):,} imported models.")
            return
        source = assets[0].source
        lines = [f"art/{source.art_paths[0]}"]
        if original := self._watcher.original_of(source.art_paths[0]):
            lines.append(f"It follows {original}")
        sizing = f"Scaled to {source.height_m:g} m" if source.height_m else f"Scale {source.scale:.4g}"
        lines.append(f"{sizing}, which makes it {' × '.join(f'{side_m:.3g}' for side_m in source.size_m)} m")
        lines.append(self._counts.get(assets[0].checksum) or self._count(assets[0]))
        self.facts.setText("\n".join(lines))

    def _count(self, asset: SourceAsset) -> str:
        if not self._is_counting:
            self._is_counting = True
            take = partial(self._counts.__setitem__, asset.checksum)
            ended = partial(self._on_counted, asset.checksum)
            self._session.workers.start(partial(_describe_levels, asset), take, ended=ended)
        return "Counting its triangles…"

    def _on_counted(self, checksum: str) -> None:
        self._counts.setdefault(checksum, "Its triangles could not be counted.")
        self._is_counting = False
        if len(self._counts) > _MAX_COUNTS_KEPT:
            del self._counts[next(iter(self._counts))]
        self._refresh()


def _describe_levels(asset: SourceAsset, job: Job[str]) -> None:
    try:
        shapes = read_shapes(asset, job.progress)
        parts = derive_levels(asset, shapes, job.progress).values()
    except InputError as error:
        job.send(str(error))
        return
    finest, *coarser = (
        f"{sum(len(levels[min(level, len(levels) - 1)].corners) for levels in parts):,}"
        for level in range(max(map(len, parts)))
    )
    whose = "The artist's" if max(map(len, shapes.values())) > 1 else "Simplified"
    job.send(
        f"{finest} triangles\n{whose} levels of detail have {' and '.join(coarser)}"
        if coarser
        else f"{finest} triangles"
    )
