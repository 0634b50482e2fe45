"""`MaskDisplay`: keeps the erosion mask that an overlay shows ready for the scene."""

from functools import partial

from typing_extensions import override

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.erosion.overlays import MaskView, shown_mask, view_of_mask
from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.background_value import BackgroundValue


class MaskDisplay(Extension):
    """Reads the mask on a worker, since masks are not streamed. It holds nothing while no overlay shows one."""

    def __init__(self, session: Session) -> None:
        self._view = BackgroundValue[MaskView](session.workers)
        self._view.changed.connect(session.view_changed.emit)

    @override
    def amend_scene(self, scene: Scene) -> Scene:
        name = shown_mask(scene.overlays)
        if name is None:
            self._view.set(None, None)
            return scene
        mask = scene.island.erosion_masks[name]
        self._view.request(mask, partial(view_of_mask, mask))
        view = self._view.value
        return scene.with_data(view) if view and (view.mask.kind, view.mask.grid) == (mask.kind, mask.grid) else scene

    @override
    def on_travel(self) -> None:
        self._view.set(None, None)
