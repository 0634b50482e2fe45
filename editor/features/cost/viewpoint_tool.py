"""The tool that drops the player's viewpoint on the ground, to be watched from above."""

from __future__ import annotations

from pyrelago.editor.app.session.view_options import ViewOptions
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.scene import ShaderOverlay


class ViewpointTool(Tool):
    label = "Viewpoint"
    icon = "mdi6.eye-outline"
    key = "O"
    hint = "Click or drag to stand the player there. Ctrl-click gives the viewpoint back to the camera."
    overlay = ShaderOverlay.TIERS
    panel = "costs"
    order = 53

    def press(self, pointer: Pointer) -> MarkerDrag | None:
        if pointer.ctrl:
            self.session.view_options.set_marker(None)
            return None
        return MarkerDrag(self.session.view_options, pointer)


class MarkerDrag:
    def __init__(self, viewing: ViewOptions, pointer: Pointer) -> None:
        self._viewing = viewing
        self._before = viewing.marker
        self.update(pointer)

    def update(self, pointer: Pointer) -> None:
        if place := pointer.world_position:
            self._viewing.set_marker(place)

    def end(self) -> None:
        """The marker is no part of the world, so there is nothing to record."""

    def cancel(self) -> None:
        self._viewing.set_marker(self._before)
