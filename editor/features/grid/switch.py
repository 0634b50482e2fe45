"""Whether the grid is shown."""

from dataclasses import replace

from typing_extensions import override

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.navigation import in_top_view
from pyrelago.editor.scene.scene import Scene, ShaderOverlay


class GridSwitch(Extension):
    """The grid's switch, which the top view and perspective each remember for themselves."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._is_on_by_top_view = {True: True, False: False}

    def is_on(self) -> bool:
        """Return whether the grid is on in the present kind of view."""
        return self._is_on_by_top_view[in_top_view(self._session)]

    def toggle(self) -> None:
        """Switch the grid for the present kind of view."""
        self._is_on_by_top_view[in_top_view(self._session)] = not self.is_on()
        self._session.view_changed.emit()

    @override
    def amend_scene(self, scene: Scene) -> Scene:
        return replace(scene, overlays=scene.overlays | {ShaderOverlay.GRID}) if self.is_on() else scene
