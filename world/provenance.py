"""Which saved versions a world comes from, so that a save can tell when it would overwrite somebody else's change."""

from pathlib import Path

_saved_by_this_program: dict[Path, str] = {}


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

    def note_save(self, folder: Path, stamp: str) -> None:
        self._stamps[folder] = stamp
        _saved_by_this_program[folder] = stamp

    def may_replace(self, folder: Path, stamp: str) -> bool:
        """Whether saving over this version of a folder loses no change that was made behind the world's back.

        A world that was not read from the folder may also replace another that the same program put there.
        """
        if self._stamps.get(folder, stamp) == stamp:
            return True
        return folder != self._read_from and _saved_by_this_program.get(folder) == stamp
