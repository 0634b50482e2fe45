"""Views that the designer has marked to come back to. They are no part of the world."""

from psygnal import Signal
from pydantic import TypeAdapter, ValidationError

from pyrelago.editor.scene.camera import Camera
from pyrelago.world.core.record import Record
from pyrelago.world.model.island import Island
from pyrelago.world.scenario.scenario import ScenarioView

BOOKMARKS = range(1, 10)


class Bookmark(Record):
    island_id: str
    view: ScenarioView
    """From the island's origin, so that it moves with the island."""

    @classmethod
    def of(cls, island: Island, camera: Camera) -> "Bookmark":
        view = camera.to_view()
        (west, north) = island.grid.origin
        return cls(
            island_id=island.id,
            view=view.replace(target=(view.target[0] - west, view.target[1], view.target[2] - north)),
        )

    def camera_on(self, island: Island) -> Camera:
        (x, y, z) = self.view.target
        (west, north) = island.grid.origin
        return Camera.from_view(self.view.replace(target=(x + west, y, z + north)))


_AS_TEXT = TypeAdapter(dict[int, Bookmark])


class Bookmarks:
    changed = Signal()

    def __init__(self) -> None:
        self.marks: dict[int, Bookmark] = {}

    def put(self, number: int, mark: Bookmark) -> None:
        self.marks = dict(sorted({**self.marks, number: mark}.items()))
        self.changed.emit()

    def to_text(self) -> str:
        return _AS_TEXT.dump_json(self.marks).decode()

    def restore(self, text: str) -> None:
        try:
            self.marks = _AS_TEXT.validate_json(text)
        except ValidationError:
            self.marks = {}
        self.changed.emit()
