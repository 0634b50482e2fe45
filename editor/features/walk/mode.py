"""Walk mode: starting it, ending it, and looking around."""

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.walk.simulation import WalkSimulation, clearance
from pyrelago.world.core.errors import InputError

_DEGREES_A_PIXEL = 0.25


def toggle_walk(session: Session, pointer: Pointer | None) -> None:
    """It starts at the marker, or under the mouse, or else in the middle of the picture; and plays at life's speed."""
    walk = session.walk
    playhead = session.playhead
    scene = session.scene()
    if walk.walker:
        walk.stop()
    elif scene:
        middle = Pointer((0.5, 0.5), (1, 1), scene.camera, scene.ground)
        places = scene.marker, pointer.world_position if pointer else None, middle.world_position
        place = next((place for place in places if place and clearance(scene, *place)(*place)), None)
        if place is None:
            raise InputError("There is nowhere to stand. Point at open ground, and press X.")
        walk.start(place, scene.camera, playhead.speed, playhead.playing)
        playhead.set_speed(1)
        if not playhead.playing and playhead.time_s < playhead.end_s:
            playhead.toggle()


class LookDrag:
    """The camera swings round the walker."""

    def __init__(self, walk: WalkSimulation, pointer: Pointer) -> None:
        self._walk = walk
        self._last = pointer.pixel

    def update(self, pointer: Pointer) -> None:
        (x, y) = pointer.pixel
        (last_x, last_y) = self._last
        self._last = pointer.pixel
        self._walk.turn((x - last_x) * _DEGREES_A_PIXEL, (y - last_y) * _DEGREES_A_PIXEL)

    def end(self) -> None:
        """The camera stays where it is."""

    cancel = end
