"""The tool that draws and reshapes lines of objects."""

import math
from functools import partial

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.editor.features.lines.drag import LinePointDrag
from pyrelago.editor.features.lines.editor import LineEditor
from pyrelago.editor.features.lines.picking import LineHit, nearest_on_curve, point_at, position_under, span_at
from pyrelago.editor.scene.selected import SelectedAsset, SelectedLine
from pyrelago.world.objects.lines import LinePoint, ObjectLine

_KIT_MODES = (
    ToolMode("fence", "Fence", "mdi6.fence", "Wooden rails, along which fire runs"),
    ToolMode("stone-wall", "Wall", "mdi6.wall", "Stone, which stops ground fire"),
    ToolMode("hedge", "Hedge", "mdi6.sprout", "Bushes, which catch readily"),
    ToolMode("lamp-post", "Lamps", "mdi6.coach-lamp", "A row of lamp posts"),
    ToolMode("powder-trail", "Powder", "mdi6.fuse", "Gunpowder, which flashes from end to end"),
)
"""Each has the id of its prefab."""
_ASSET_MODE = ToolMode("asset", "Any prop", "mdi6.view-grid-outline", "The prop that you choose in Assets")
_FIRST_OTHER_PREFAB = "crates"


class LineTool(Tool):
    """Draws fences, walls and rows of any prop point by point, and reshapes them."""

    label = "Line"
    icon = "mdi6.fence"
    key = "Shift+J"
    order = 44
    hint = "Click out its points; Esc ends it. Double-click a point for a corner. Ctrl-click removes a point or a span."
    panel = "inspect"
    handles = "lines"
    selects = SelectedLine
    assets = "props"

    def __init__(self, session: Session, settings: BrushSettings) -> None:
        super().__init__(session, settings)
        self._editor = session.extension(LineEditor)
        self._other_prefab_id = _FIRST_OTHER_PREFAB
        session.extension(AssetChoice).prefab_chosen.connect(self._note_other_prefab)

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return *_KIT_MODES, _ASSET_MODE

    @property
    def mode(self) -> str:
        """The mode of the prefab that the next line is made of. Setting it chooses that prefab in Assets."""
        return next((mode.id for mode in _KIT_MODES if mode.id == self._editor.prefab.id), _ASSET_MODE.id)

    @mode.setter
    def mode(self, mode: str) -> None:
        assets = self.session.extension(AssetChoice)
        other_id = self._other_prefab_id if self._other_prefab_id in assets.prefabs.by_id else _FIRST_OTHER_PREFAB
        assets.choose(SelectedAsset(other_id if mode == _ASSET_MODE.id else mode, plant=False))

    @override
    def press(self, pointer: Pointer) -> LinePointDrag | None:
        lines = self._editor.pickable_lines()
        selected = self._editor.selected
        growing = selected if selected and not selected.is_ring and not pointer.shift else None
        if not pointer.shift:
            # While a line is being drawn, a click on another one adds a point there, so that the two can be joined.
            within_reach = [growing] if growing and not pointer.ctrl else self._selected_first(lines)
            if hit := point_at(within_reach, pointer):
                return self._press_point(hit, pointer)
            if hit := self._span_at(within_reach, pointer):
                return self._press_span(hit, pointer)
        joint = point_at(lines, pointer)
        position = joint.position if joint else position_under(pointer)
        if position is None or pointer.ctrl:
            return None
        if growing is None:
            return LinePointDrag(self.session, "Add line", self._editor.new_line([position]), 0, pointer)
        index = self._end_to_extend(growing, position)
        return LinePointDrag(self.session, "Extend line", growing.with_point_inserted(index, position), index, pointer)

    @override
    def select_handle(self, pointer: Pointer) -> bool:
        lines = self._selected_first(self._editor.pickable_lines())
        if hit := point_at(lines, pointer) or self._span_at(lines, pointer):
            self._editor.select(hit.line.name, hit.point)
        return hit is not None

    def _press_point(self, hit: LineHit, pointer: Pointer) -> LinePointDrag | None:
        if pointer.ctrl or pointer.double_click:
            self._editor.select(hit.line.name, hit.point)
            (self._editor.remove_point if pointer.ctrl else self._editor.toggle_corner)()
            return None
        close = partial(self._editor.put, "Close line", hit.line.replace(closed=True)) if self._closes(hit) else None
        return LinePointDrag(self.session, "Move a point", hit.line, hit.point, pointer, close)

    def _press_span(self, hit: LineHit, pointer: Pointer) -> LinePointDrag | None:
        if hit.line is self._editor.selected and not pointer.ctrl:
            east_m, south_m = np.clip(hit.position, 0, pointer.ground.grid.extent_m).tolist()
            line = hit.line.with_point_inserted(hit.point + 1, (east_m, south_m))
            return LinePointDrag(self.session, "Add a point", line, hit.point + 1, pointer)
        self._editor.select(hit.line.name, hit.point)
        if pointer.ctrl:
            self._editor.toggle_gap()
        return None

    def _closes(self, hit: LineHit) -> bool:
        """Return whether a point is the far end of the line that is being drawn."""
        line = hit.line
        far_end = len(line.points) - 1 if self._editor.point == 0 else 0
        return line is self._editor.selected and len(line.points) > 2 and not line.closed and hit.point == far_end

    def _end_to_extend(self, line: ObjectLine, position: LinePoint) -> int:
        """Return a new point's index: beyond the active point if that is an end, or else beyond the nearer end."""
        if self._editor.point == len(line.points) - 1 or len(line.points) == 1:
            return len(line.points)
        start_is_nearer = math.dist(position, line.points[0]) < math.dist(position, line.points[-1])
        return 0 if self._editor.point == 0 or start_is_nearer else len(line.points)

    def _selected_first(self, lines: list[ObjectLine]) -> list[ObjectLine]:
        selected = self._editor.selected
        return sorted(lines, key=lambda line: line is not selected)

    def _span_at(self, lines: list[ObjectLine], pointer: Pointer) -> LineHit | None:
        """Return the place on a curve that is under the mouse, or under the piece that the mouse is on."""
        if hit := span_at(lines, pointer):
            return hit
        scene = self.session.scene()
        if not (scene and (piece := self.object_under(pointer))):
            return None
        name = scene.parts.placement(piece.object).line
        east_m, south_m = np.subtract(piece.point[::2], scene.island.grid.origin).tolist()
        return next((nearest_on_curve(line, (east_m, south_m)) for line in lines if line.name == name), None)

    def _note_other_prefab(self) -> None:
        if self.mode == _ASSET_MODE.id:
            self._other_prefab_id = self._editor.prefab.id
