"""`Document`: the world that is being edited, with its undo history and its folder."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from pathlib import Path

from psygnal import Signal
from typing_extensions import override

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.region import Region
from pyrelago.world.model.history import History
from pyrelago.world.model.world import World

_ONLY_A_PREVIEW = "This is a preview, which cannot be edited. Finish it, or leave it, first."


def _deferring(world: World) -> World:
    """Have a world, and all that are edited from it, put slow modifiers off, so that no edit waits for one."""
    for island in world.islands:
        island.result.defers = True
    return world


class Document:
    """The open world, with its undo history and its saved state. It belongs to the main thread."""

    changed = Signal()
    """Emitted when the world, the history or the saved state changes."""

    def __init__(
        self, world: World, folder: Path | None = None, *, disposable: bool = False, stamp: str | None = None
    ) -> None:
        """`folder` is where `world` is saved, if it is.

        A `disposable` world counts as unmodified until it is edited.
        """
        self.stamp = stamp
        """The version stamp of the folder's world, when this document last opened or saved it."""
        self.world = _deferring(world)
        self.folder = folder
        self.base = world if folder else None
        """The world as it was last opened from its folder or saved to it, if that is known."""
        self.history = History()
        self._saved = world if folder or disposable else None
        self._draft: Draft | None = None
        self._substituted: list[weakref.ref[World]] = []
        """The worlds that the current one has taken the place of, with no edit."""

    @property
    def modified(self) -> bool:
        """Whether the current world differs from the saved one."""
        return self.world is not self._saved

    @property
    def is_drafting(self) -> bool:
        """Whether an edit is in progress."""
        return self._draft is not None

    @property
    def undo_label(self) -> str:
        """The label of the edit that `undo` would take back, or empty if there is none."""
        if self._draft:
            return self._draft.label
        return self.history.done[-1].label if self.history.done else ""

    @property
    def redo_label(self) -> str:
        """The label of the edit that `redo` would repeat, or empty if there is none."""
        return self.history.undone[-1].label if self.history.undone and not self._draft else ""

    def edit(self, label: str, world: World, group: object = None) -> None:
        """Make `world` current, as one undo step. Edits that follow each other in one `group` share a step."""
        if self._draft:
            self._draft.commit()
        if world != self.world:
            self.history.record(label, self.world, world, group)
            self._set_world(world)

    def begin(self, label: str) -> Draft:
        """Start an edit that takes a while, such as a stroke, and return its draft."""
        if self._draft:
            self._draft.commit()
        self._draft = Draft(self, label)
        return self._draft

    def cancel_draft(self) -> None:
        """Take back the edit in progress, if there is one."""
        if self._draft:
            self._draft.cancel()

    def undo(self) -> None:
        """Take back the edit in progress, or else the latest step."""
        if self._draft:
            self._draft.cancel()
        elif self.history.done:
            self._set_world(self.history.undo())

    def redo(self) -> None:
        """Repeat the step that was last undone, unless an edit is in progress."""
        if not self._draft and self.history.undone:
            self._set_world(self.history.redo())

    def go_to(self, steps_done: int) -> None:
        """Undo or redo until this many steps are done, and announce only the world at the end."""
        if self._draft:
            self._draft.commit()
        world = self.world
        while len(self.history.done) > max(steps_done, 0):
            world = self.history.undo()
        while len(self.history.done) < steps_done and self.history.undone:
            world = self.history.redo()
        self._set_world(world)

    def substitute(self, world: World) -> None:
        """Put the same work, with other derived ground, in place of the current world. Nothing is announced."""
        if not self._draft:
            self.history.substitute(self.world, world)
        if self._saved is self.world:
            self._saved = world
        self._substituted.append(weakref.ref(self.world))
        self.world = _deferring(world)

    def is_current(self, world: World) -> bool:
        """Return whether a world is the current one, or has only been substituted since."""
        return world is self.world or any(old() is world for old in self._substituted)

    def is_saved(self, world: World) -> bool:
        """Return whether this very world is the one that the document's folder holds."""
        return world is self._saved and self.folder is not None

    def mark_saving(self) -> None:
        """Note that a save has begun.

        Until `mark_saved`, and for good if the save is cancelled, the folder may hold either world.
        """
        self._saved = None

    def mark_saved(self, world: World, folder: Path, stamp: str | None = None) -> None:
        """Note that `world`, which editing may have moved on from, is now what `folder` holds."""
        self._saved = self.world if self.is_current(world) else world
        self.base = world
        self.folder = folder
        self.stamp = stamp
        self.history.close_group()
        self.changed.emit()

    @property
    def worlds(self) -> list[World]:
        """The current world, and then each that was saved, or that undo or redo could bring back. Some recur."""
        steps = *self.history.done, *self.history.undone
        others = self.base, self._saved, *(world for step in steps for world in (step.before, step.after))
        return [self.world, *filter(None, others)]

    def follow_folder(self, change: Callable[[World], World], stamp: str) -> None:
        """Make a change that the folder has undergone to all the `worlds`. It is no edit, and no undo takes it back."""
        self.cancel_draft()
        changed = {id(world): change(world) for world in self.worlds}
        world = changed[id(self.world)]
        self.base = changed.get(id(self.base))
        self._saved = changed.get(id(self._saved))
        self.history.rewrite(lambda old: changed[id(old)])
        self.stamp = stamp
        self._set_world(world)

    def _set_world(self, world: World) -> None:
        if world is not self.world:
            self._substituted = []
        self.world = _deferring(world)
        self.changed.emit()


class PreviewDocument(Document):
    """A world that is only looked at. It has no folder, is never modified, and refuses edits."""

    def __init__(self, world: World) -> None:
        super().__init__(world, disposable=True)

    def show(self, world: World) -> None:
        """Take another world in place of this one."""
        self._saved = world
        self._set_world(world)

    @override
    def edit(self, label: str, world: World, group: object = None) -> None:
        raise InputError(_ONLY_A_PREVIEW)

    @override
    def begin(self, label: str) -> Draft:
        raise InputError(_ONLY_A_PREVIEW)


class Draft:
    """An edit in progress: listeners see each update, and the history sees one step. Once ended, it ignores calls."""

    def __init__(self, document: Document, label: str) -> None:
        self._document = document
        self.label = label
        self.before = document.world
        self._held: dict[Region, Array | None] = {}
        """Keeps the replaced regions in memory, since each update starts from them again and undo will need them."""

    @property
    def is_open(self) -> bool:
        """Whether the draft is still the document's edit in progress."""
        return self._document._draft is self

    def update(self, world: World) -> None:
        """Make `world` current, without adding an undo step."""
        if self.is_open and world != self._document.world:
            self._held |= {region: region.peek() for region in self.before.regions_not_in(world)}
            self._document._set_world(world)

    def commit(self, group: object = None) -> None:
        """End the draft, and record it as one undo step if it changed the world. Edits of that `group` may join it."""
        if self.is_open and self._document.world != self.before:
            self._document.history.record(self.label, self.before, self._document.world, group)
            self._end(self._document.world)
        else:
            self.cancel()

    def cancel(self) -> None:
        """End the draft, and restore the world from before it began."""
        if self.is_open:
            self._end(self.before)

    def _end(self, world: World) -> None:
        self._document._draft = None
        self._document._set_world(world)
