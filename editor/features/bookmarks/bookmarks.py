"""Camera bookmarks. They are kept in the user's settings, and not in the world."""

from collections.abc import Iterator
from functools import partial

from pydantic import TypeAdapter, ValidationError

from pyrelago.editor.app.session.extension import Extension, OutlineEntry
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.settings import key_for, user_settings
from pyrelago.editor.scene.camera import Camera
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import Record
from pyrelago.world.model.island import Island
from pyrelago.world.scenario.scenario import ScenarioView

BOOKMARKS = range(1, 10)


class Bookmark(Record):
    """A saved view of one island."""

    island_id: str
    view: ScenarioView
    """From the island's origin, so that it moves with the island."""

    @classmethod
    def of(cls, island: Island, camera: Camera) -> "Bookmark":
        """Return a bookmark of what a camera sees on an island."""
        view = camera.to_view()
        west, north = island.grid.origin
        return cls(
            island_id=island.id,
            view=view.replace(target=(view.target[0] - west, view.target[1], view.target[2] - north)),
        )

    def camera_on(self, island: Island) -> Camera:
        """Return the bookmark's camera, for the island's present position."""
        x, y, z = self.view.target
        west, north = island.grid.origin
        return Camera.from_view(self.view.replace(target=(x + west, y, z + north)))


_BOOKMARKS_ADAPTER = TypeAdapter(dict[int, Bookmark])


class Bookmarks(Extension):
    """The open world's numbered views. They are kept in the user's settings, under the world's folder."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._document = session.document
        self._folder = session.document.folder
        self.marks = self._load()

    def set(self, number: int) -> None:
        """Make the current view the bookmark of this number."""
        if camera := self._session.camera:
            bookmark = Bookmark.of(self._session.island, camera)
            self.marks = dict(sorted({**self.marks, number: bookmark}.items()))
            self._save()
            self._session.world_changed.emit()

    def remove(self, number: int) -> None:
        """Forget the bookmark of this number."""
        self.marks.pop(number, None)
        self._save()
        self._session.world_changed.emit()

    def go_to(self, number: int) -> None:
        """Move the camera to a bookmark, travelling to its island if need be."""
        bookmark = self.marks[number]
        island = self._session.world.find_island(bookmark.island_id)
        if island is None:
            raise InputError(f"Bookmark {number} is on an island that has been removed.")
        self._session.go_to(island.id, bookmark.camera_on(island))

    def has(self, number: int) -> bool:
        """Return whether the bookmark of this number is set."""
        return number in self.marks

    def on_world_changed(self) -> None:
        """Load the bookmarks of a world that has been opened. One that is saved somewhere new takes its own along."""
        document = self._session.document
        is_another_world = document is not self._document
        has_moved = document.folder != self._folder
        self._document = document
        self._folder = document.folder
        if is_another_world:
            self.marks = self._load()
        elif has_moved and self.marks:
            self._save()

    def outline(self) -> Iterator[OutlineEntry]:
        """Yield a line for each bookmark whose island is still there."""
        for number, bookmark in self.marks.items():
            if island := self._session.world.find_island(bookmark.island_id):
                go_there = partial(self.go_to, number)
                menu = [
                    ("Go there", go_there),
                    ("Set it to this view", partial(self.set, number)),
                    ("Remove the bookmark", partial(self.remove, number)),
                ]
                yield OutlineEntry("bookmark", f"Bookmark {number}", island.name, go_there, menu=menu)

    def _load(self) -> dict[int, Bookmark]:
        text = str(user_settings().value(key_for("bookmarks", self._folder), "{}"))
        try:
            return _BOOKMARKS_ADAPTER.validate_json(text)
        except ValidationError:
            return {}

    def _save(self) -> None:
        if self._folder:
            text = _BOOKMARKS_ADAPTER.dump_json(self.marks).decode()
            user_settings().setValue(key_for("bookmarks", self._folder), text)
