"""The temporary folder that a target writes into, and what it may know of the export before."""

from dataclasses import dataclass, field
from pathlib import Path

from pyrelago.editor.export.record import NEW_VERSION_SUFFIX, ExportedIslandRecord, ExportRecord, file_checksum


@dataclass
class StagingFolder:
    path: Path
    """An empty folder to write into."""
    destination: Path
    index: str
    previous: ExportRecord
    islands: dict[str, ExportedIslandRecord | None] = field(default_factory=dict)
    carried: set[str] = field(default_factory=set)
    """Files of the previous export that stay as they are, unless they are written again."""
    untracked: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def write(self, name: str, data: bytes | str, *, once: bool = False) -> None:
        """A file that is written `once` is the designer's from then on, and is written only where it is missing."""
        if once and (self.destination / name).exists():
            return
        self.path_for(name).write_bytes(data.encode() if isinstance(data, str) else data)
        if once:
            self.untracked.add(name)

    def path_for(self, name: str) -> Path:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        return self.path / name

    def checksums(self) -> dict[str, str]:
        """Of the files that have been written."""
        paths = (path for path in self.path.rglob("*") if path.is_file())
        return {path.relative_to(self.path).as_posix(): file_checksum(path) for path in paths}

    def previous_in(self, folder: str) -> set[str]:
        return {name for name in self.previous.files if name.startswith(f"{folder}/")}

    def is_complete(self, folder: str) -> bool:
        """Whether all that the previous export put in this folder is still there."""
        names = (name for name in self.previous_in(folder) if not name.endswith(NEW_VERSION_SUFFIX))
        return all((self.destination / name).is_file() for name in names)

    def is_index_intact(self) -> bool:
        path = self.destination / self.index
        return path.is_file() and file_checksum(path) == self.previous.files.get(self.index)
