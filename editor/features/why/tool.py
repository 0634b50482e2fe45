"""The tool that asks why something burned."""

from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.why.cause_query import CauseQuery


class WhyTool(Tool):
    label = "Why"
    icon = "mdi6.map-marker-question-outline"
    key = "Y"
    hint = "Click the ground or an object to see how the fire came there. Ctrl-click clears the answer."
    panel = "inspect"
    order = 50

    def press(self, pointer: Pointer) -> None:
        session = self.session
        if pointer.ctrl:
            session.extension(CauseQuery).ask(None)
        elif id := self.select_object(pointer):
            session.extension(CauseQuery).ask(id)
        else:
            session.selection.select(None)
            session.extension(CauseQuery).ask(
                None if pointer.point is None else pointer.ground.grid.cell_at(*pointer.point[::2])
            )
