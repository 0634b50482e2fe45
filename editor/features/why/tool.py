"""The tool that asks why something burned."""

from typing_extensions import override

from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.why.cause_query import CauseQuery


class WhyTool(Tool):
    """Explains how the fire came to the clicked ground or object."""

    label = "Why"
    icon = "mdi6.map-marker-question-outline"
    key = "Y"
    hint = "Click the ground or an object to see how the fire came there. Ctrl-click clears the answer."
    panel = "inspect"
    order = 50

    @override
    def press(self, pointer: Pointer) -> None:
        query = self.session.extension(CauseQuery)
        if pointer.ctrl:
            query.ask(None)
        elif part_id := self.select_object(pointer):
            query.ask(part_id)
        else:
            self.session.selection.select(None)
            cell = None if pointer.point is None else pointer.ground.grid.cell_at(*pointer.point[::2])
            query.ask(cell)
