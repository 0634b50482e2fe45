"""The temporary folder that an exporter writes into."""

from dataclasses import dataclass, field
from pathlib import Path

from pyrelago.editor.export.record import (
    NEW_VERSION_SUFFIX,
    RECORD_NAME,
    ExportedIslandRecord,
    ExportRecord,
    StepRecord,
    file_checksum,
    is_inside_folder,
)


@dataclass
class StagingFolder:
    """An empty folder for an exporter to fill, with what is known of the export that its files will replace.

    Files are named by their paths in the user's folder, with forward slashes.
    """

    path: Path
    destination: Path
    """The user's folder, which an exporter may read and must not change."""
    index_file: str
    """The file that names all the others, or the id of an exporter that has none. It keys the export's record."""
    previous: ExportRecord
    common_folder: str = ""
    """Where the files are that this export has in common with the other levels in the user's folder."""
    world: str = ""
    """The path from the user's folder to the world, for the new record, if the world is linked to that folder."""
    islands: dict[str, ExportedIslandRecord | None] = field(default_factory=dict)
    """The islands for the new record, by their folders."""
    carried: set[str] = field(default_factory=set)
    """Files of the previous export that stay as they are, unless they are written again."""
    steps: dict[str, StepRecord] = field(default_factory=dict)
    """The steps for the new record, by name."""
    reused: dict[str, str] = field(default_factory=dict)
    """The checksums of the skipped steps' files, which the user's folder has just as they would be written."""
    opened: list[str] = field(default_factory=list)
    """The names that `path_for` has been given, and that no step has claimed."""
    untracked: set[str] = field(default_factory=set)
    """Files that are left out of the record, since they belong to the designer once they are written."""
    notes: list[str] = field(default_factory=list)
    """Warnings for the user."""

    def write(self, name: str, data: bytes | str, *, once: bool = False) -> None:
        """Write a file, with text as UTF-8.

        A file that is written `once` is the designer's from then on, and is written only where it is missing.
        """
        if once and (self.destination / name).exists():
            return
        self.path_for(name).write_bytes(data.encode() if isinstance(data, str) else data)
        if once:
            self.untracked.add(name)

    def path_for(self, name: str) -> Path:
        """Return the path to write a file to, after making its parent folders."""
        _check_name(name)
        self.opened.append(name)
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def warn(self, message: str) -> None:
        """Add a warning to those that the user is shown when the export is done."""
        self.notes.append(message)

    def names(self) -> list[str]:
        """Return the names of the files that have been written."""
        return [path.relative_to(self.path).as_posix() for path in self.path.rglob("*") if path.is_file()]

    def check_names(self) -> None:
        """Raise `ValueError` if a file was written under a name that an export cannot have."""
        for name in self.names():
            _check_name(name)

    def checksums(self) -> dict[str, str]:
        """Return the checksum of each file that has been written, by name."""
        return {name: file_checksum(self.path / name) for name in self.names()}

    def previous_files_in(self, folder: str) -> set[str]:
        """Return the names of the files that the previous export put in a subfolder."""
        return {name for name in self.previous.files if name.startswith(f"{folder}/")}

    def is_previous_complete(self, folder: str) -> bool:
        """Return whether every file that the previous export put in a subfolder is still there."""
        names = (name for name in self.previous_files_in(folder) if not name.endswith(NEW_VERSION_SUFFIX))
        return all((self.destination / name).is_file() for name in names)

    def is_previous_index_intact(self) -> bool:
        """Return whether the index file is as the previous export wrote it."""
        path = self.destination / self.index_file
        return path.is_file() and file_checksum(path) == self.previous.files.get(self.index_file)

    def read_previous_index(self) -> bytes:
        """Return the contents of the previous export's index file."""
        return (self.destination / self.index_file).read_bytes()


def _check_name(name: str) -> None:
    if not is_inside_folder(name) or name == RECORD_NAME:
        raise ValueError(f"An export cannot have a file called {name}. Give a relative path, with forward slashes.")
