"""The tool that places and reshapes stamps."""

from typing import Any, cast

import numpy as np
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Pointer, ToolMode
from pyrelago.editor.features.modifiers.kinds.stamp.library import StampLibrary
from pyrelago.editor.features.modifiers.kinds.stamp.widgets import StampImageRow
from pyrelago.editor.features.modifiers.tools.area import AreaTool
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.stamp import MAX_STAMP_HEIGHT_M, Stamp

_MODES = (
    ToolMode("add", "Add", "mdi6.plus", "Adds its heights to the ground's"),
    ToolMode("subtract", "Subtract", "mdi6.minus", "Cuts its shape out of the ground"),
    ToolMode("replace", "Replace", "mdi6.swap-vertical", "Takes the ground's place, and fades into it at the edges"),
    ToolMode("keep_higher", "Higher", "mdi6.arrow-collapse-up", "Keeps whichever is higher, it or the ground"),
    ToolMode("keep_lower", "Lower", "mdi6.arrow-collapse-down", "Keeps whichever is lower, it or the ground"),
)


class StampOptions(Record):
    """How large a click makes a stamp."""

    size_m: float = quantity(400.0, "Size", 8, 8000, "m", help="The width of one that a click places", decimals=0)


class StampTool(AreaTool):
    """Places the library's chosen stamp by a click or a drag, and moves, resizes and turns those that there are."""

    record = Stamp
    label = "Stamp"
    hint = "Click, or drag a rectangle. Drag it, a corner, or its stalk to turn it. Shift starts another."
    icon = "mdi6.stamper"
    key = "Shift+B"
    order = 28
    mode = "add"
    options: StampOptions = StampOptions()
    keeps_shape = True

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return _MODES

    @property
    @override
    def name_stem(self) -> str:
        return self._library.chosen_source().name

    @override
    def new_fields(self) -> dict[str, Any]:
        return {"blend": self.mode, **self._library.chosen_source().sizes(self.options.size_m)}

    @override
    def prepared(self, world: World, modifier: Modifier) -> tuple[World, Modifier]:
        world, image = self._library.chosen_source().put_in(world)
        return world, modifier.replace(image=image)

    @override
    def resized(self, area: AreaModifier, width_m: float, depth_m: float) -> AreaModifier:
        """Return a stamp at another size, with its height in proportion, so that its slopes stay."""
        height_m = np.clip(cast(Stamp, area).height_m * width_m / area.width_m, -MAX_STAMP_HEIGHT_M, MAX_STAMP_HEIGHT_M)
        return super().resized(area, width_m, depth_m).replace(height_m=round(float(height_m), 1))

    @override
    def ring(self, pointer: Pointer) -> BrushRing | None:
        """Show the size of the stamp that a click would place."""
        if pointer.world_position is None or (self.modifier_editor.selected and not pointer.shift):
            return None
        radius_m = self.options.size_m / 2
        return BrushRing(*pointer.world_position, radius_m, radius_m, shrinks_plants=False)

    @classmethod
    @override
    def form_rows(cls, editor: Editor) -> QWidget:
        return StampImageRow(editor)

    @property
    def _library(self) -> StampLibrary:
        return self.session.extension(StampLibrary)
