"""The tool that drops the player's viewpoint on the ground, to be watched from above."""

from __future__ import annotations

from typing_extensions import override

from pyrelago.editor.app.session.view_options import ViewOptions
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.scene import ShaderOverlay


class ViewpointTool(Tool):
    """Places the marker that stands for the player's viewpoint."""

    label = "Viewpoint"
    icon = "mdi6.eye-outline"
    key = "O"
    hint = "Click or drag to stand the player there. Ctrl-click gives the viewpoint back to the camera."
    overlay = ShaderOverlay.TIERS
    panel = "costs"
    order = 53

    @override
    def press(self, pointer: Pointer) -> ViewpointDrag | None:
        if pointer.ctrl:
            self.session.view_options.set_marker(None)
            return None
        return ViewpointDrag(self.session.view_options, pointer)


class ViewpointDrag:
    """A drag of the viewpoint marker."""

    def __init__(self, view_options: ViewOptions, pointer: Pointer) -> None:
        self._view_options = view_options
        self._before = view_options.marker
        self.update(pointer)

    def update(self, pointer: Pointer) -> None:
        """Move the marker to the pointer."""
        if position := pointer.world_position:
            self._view_options.set_marker(position)

    def end(self) -> None:
        """Leave the marker where it is. It is not part of the world, so there is nothing to record."""

    def cancel(self) -> None:
        """Put the marker back where it was."""
        self._view_options.set_marker(self._before)
