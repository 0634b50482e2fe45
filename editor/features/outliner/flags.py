"""Keeping things hidden and locked through edits, and between starts. That is kept in the user's settings."""

from collections import defaultdict
from typing import Any

from pydantic import NonNegativeInt, TypeAdapter
from typing_extensions import override

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.settings import key_for, user_settings
from pyrelago.editor.features.outliner.tracking import Identity, TrackedThings
from pyrelago.editor.scene import selected

FLAGS = "hidden", "locked"
_KINDS: dict[str, Any] = {
    "object": selected.SelectedObject,
    "group": selected.SelectedGroup,
    "marker": selected.SelectedMarker,
    "line": selected.SelectedLine,
    "zone": selected.SelectedZone,
    "modifier": selected.SelectedModifier,
    "spot": selected.SelectedSpot,
    "guard": selected.SelectedGuard,
    "crowd": selected.SelectedCrowd,
}
_KIND_NAMES = {kind: name for name, kind in _KINDS.items()}
_SavedThing = tuple[str, str | int, str, NonNegativeInt, int]
"""A thing's kind, its name or number, and its `Identity`."""
_SAVED_ADAPTER = TypeAdapter(list[tuple[str, str, list[_SavedThing]]])


class FlagMemory(Extension):
    """Makes the session's hidden and locked things follow edits, and remembers them under the world's folder."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._flagged = session.selected_items.flagged
        self._document = session.document
        self._folder = session.document.folder
        self._tracked: dict[tuple[str, str], TrackedThings] = defaultdict(TrackedThings)
        self._load()

    @override
    def on_world_changed(self) -> None:
        document = self._session.document
        is_another_world = document is not self._document
        has_moved = document.folder != self._folder
        self._document = document
        self._folder = document.folder
        if is_another_world:
            self._load()
        if self._follow() or (has_moved and not is_another_world):
            self._save()

    def _follow(self) -> bool:
        """Bring the current island's flags up to date, and return whether there is anything new to remember."""
        island = self._session.island
        has_changed = False
        for flag in FLAGS:
            tracked = self._tracked[flag, island.id]
            before = tracked.identities
            things = self._session.selected_items.with_flag(flag)
            self._flagged[flag, island.id] = tracked.follow(things, island, self._session.scenario)
            has_changed |= tracked.identities is not before and tracked.identities != before
        return has_changed

    def _load(self) -> None:
        self._tracked.clear()
        self._flagged.clear()
        try:
            saved = _SAVED_ADAPTER.validate_json(str(user_settings().value(key_for("flags", self._folder), "[]")))
        except ValueError:
            return
        for flag, island_id, things in saved:
            identities = {
                _KINDS[kind](name): Identity(id, offset, length)
                for kind, name, id, offset, length in things
                if kind in _KINDS
            }
            self._tracked[flag, island_id] = TrackedThings(identities)
            self._flagged[flag, island_id] = frozenset(identities)

    def _save(self) -> None:
        if not self._folder:
            return
        key = key_for("flags", self._folder)
        saved = [
            (flag, island_id, [_saved_thing(*pair) for pair in tracked.identities.items()])
            for (flag, island_id), tracked in self._tracked.items()
            if tracked.identities
        ]
        if saved:
            user_settings().setValue(key, _SAVED_ADAPTER.dump_json(saved).decode())
        else:
            user_settings().remove(key)


def _saved_thing(thing: Any, identity: Identity) -> _SavedThing:
    return _KIND_NAMES[type(thing)], next(iter(vars(thing).values())), *identity
