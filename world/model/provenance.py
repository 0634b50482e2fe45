"""Which saved versions a world comes from, so that a save can tell when it would overwrite somebody else's change."""

from pathlib import Path

_new_worlds_saved: dict[Path, list[str]] = {}
"""For each folder, the stamps of the new worlds that this program has saved there, with no other change in between."""


class Provenance:
    """The stamp that each folder had when it was last read or saved. A world shares one with all its edits."""

    def __init__(self) -> None:
        self._stamps: dict[Path, str] = {}
        self._read_from: Path | None = None

    @classmethod
    def read_from(cls, folder: Path, stamp: str) -> "Provenance":
        provenance = cls()
        provenance._stamps[folder] = stamp
        provenance._read_from = folder
        return provenance

    def stamp(self, folder: Path) -> str | None:
        """The version of a folder that the world knows, if it knows one."""
        return self._stamps.get(folder.resolve())

    def note_save(self, folder: Path, replaced: str | None, stamp: str) -> None:
        self._stamps[folder] = stamp
        earlier = _new_worlds_saved.pop(folder, [])
        if folder != self._read_from:
            _new_worlds_saved[folder] = [*earlier, stamp] if earlier[-1:] == [replaced] else [stamp]

    def may_replace(self, folder: Path, stamp: str) -> bool:
        """Whether saving over this version of a folder loses no change that was made behind the world's back.

        A program may save its new worlds over each other in any order, since none is an edit of what was there.
        """
        known = self._stamps.get(folder, stamp)
        saved = [] if folder == self._read_from else _new_worlds_saved.get(folder, [])
        return known == stamp or (known in saved and saved[-1] == stamp)
