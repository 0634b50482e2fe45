"""Which saved versions a world comes from, so that a save can tell when it would overwrite somebody else's change."""

from pathlib import Path

_new_worlds_saved: dict[Path, list[str]] = {}
"""For each folder, the stamps of the new worlds that this program has saved there, with no other change in between."""


class Provenance:
    """The version stamp that each folder had when a world was last read from it or saved to it.

    A world shares one provenance with all its edits.
    """

    def __init__(self) -> None:
        self._stamps: dict[Path, str] = {}
        self._read_from: Path | None = None
        self.home: Path | None = None
        """The folder that the world was last read from or saved to. The path of its Godot project leads from there."""
        self.upgrade_errors: list[str] = []
        """The damage that kept the paths of an earlier format from being lifted out of the ground."""

    @classmethod
    def read_from(cls, folder: Path, stamp: str) -> "Provenance":
        """Create the provenance of a world that has just been read from a folder."""
        provenance = cls()
        provenance._stamps[folder] = stamp
        provenance._read_from = folder
        provenance.home = folder
        return provenance

    @property
    def folder(self) -> Path | None:
        """The folder that the world was read from, if it was."""
        return self._read_from

    def stamp(self, folder: Path) -> str | None:
        """Return the version of a folder that the world knows, or None if it knows none."""
        return self._stamps.get(folder.resolve())

    def note_save(self, folder: Path, replaced: str | None, stamp: str) -> None:
        """Record that the world was saved to a folder as version `stamp`, over version `replaced`."""
        self._stamps[folder] = stamp
        self.home = folder
        earlier = _new_worlds_saved.pop(folder, [])
        if folder != self._read_from:
            _new_worlds_saved[folder] = [*earlier, stamp] if earlier[-1:] == [replaced] else [stamp]

    def may_replace(self, folder: Path, stamp: str) -> bool:
        """Return whether saving over this version of a folder would lose no change that the world does not know of.

        A program may save its new worlds over each other in any order, since none is an edit of what was there.
        """
        known = self._stamps.get(folder, stamp)
        saved = [] if folder == self._read_from else _new_worlds_saved.get(folder, [])
        return known == stamp or (known in saved and saved[-1] == stamp)
