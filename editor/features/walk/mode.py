"""Walk mode: starting it, ending it, and looking around."""

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Drag, Pointer
from pyrelago.editor.features.walk.simulation import WALK_KEYS, WalkSimulation, clearance_test
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.errors import InputError

_DEGREES_PER_PIXEL = 0.25


class WalkMode:
    """The viewport's `InputMode` during a walk: the keys move the walker, and a drag looks around."""

    hint = "Walking: W A S D, and Shift to run. Drag to look around. Esc stops."

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._walk = editor.session.extension(WalkSimulation)
        self._walk.toggled.connect(self._on_toggled)

    def toggle(self) -> None:
        """End the walk, or start one at the marker, or under the mouse, or else in the middle of the picture."""
        editor = self._editor
        editor.input.end()
        if self._walk.walker:
            self._walk.stop()
        elif scene := editor.session.scene():
            self._walk.start(_starting_position(scene, editor.input.pointer()), scene.camera)
        editor.viewport.widget.setFocus()

    def press(self, pointer: Pointer) -> Drag:
        """Begin looking around."""
        return LookDrag(self._walk, pointer)

    def set_key(self, letter: str, pressed: bool) -> None:
        """Start or stop walking in a key's direction."""
        if not pressed:
            self._walk.keys.discard(letter)
        elif letter in WALK_KEYS:
            self._walk.keys.add(letter)

    def set_shift(self, held: bool) -> None:
        """Run while Shift is held."""
        self._walk.running = held

    def release_keys(self) -> None:
        """Stand still."""
        self._walk.keys.clear()

    def leave(self) -> None:
        """End the walk."""
        self.toggle()

    def _on_toggled(self) -> None:
        self._editor.input.set_mode(self if self._walk.walker else None)


def _starting_position(scene: Scene, pointer: Pointer | None) -> tuple[float, float]:
    middle = Pointer((0.5, 0.5), (1, 1), scene.camera, scene.ground)
    for position in (scene.marker, pointer.world_position if pointer else None, middle.world_position):
        if position and clearance_test(scene, *position)(*position):
            return position
    raise InputError("There is nowhere to stand. Point at open ground, and press X.")


class LookDrag:
    """A drag that orbits the camera round the walker."""

    def __init__(self, walk: WalkSimulation, pointer: Pointer) -> None:
        self._walk = walk
        self._last = pointer.pixel

    def update(self, pointer: Pointer) -> None:
        """Turn the camera by how far the pointer has moved."""
        x, y = pointer.pixel
        last_x, last_y = self._last
        self._last = pointer.pixel
        self._walk.turn((x - last_x) * _DEGREES_PER_PIXEL, (y - last_y) * _DEGREES_PER_PIXEL)

    def end(self) -> None:
        """Leave the camera where it is."""

    cancel = end
