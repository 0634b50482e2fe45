"""What an export did, and the messages that tell a designer so."""

from dataclasses import dataclass
from pathlib import Path

from pyrelago.editor.export.record import NEW_VERSION_SUFFIX


@dataclass(frozen=True)
class ExportResult:
    """The files that an export wrote, removed and kept, named by their paths in the folder with forward slashes."""

    folder: Path
    written: tuple[str, ...]
    removed: tuple[str, ...]
    unchanged: tuple[str, ...]
    kept: tuple[str, ...]
    """Files that have been edited since an export wrote them, and so are left as they are."""
    outdated: tuple[str, ...]
    """The kept files that the export has a newer version of, which it has put beside each."""
    unverified: tuple[str, ...]
    """The kept files that have no known checksum, and so may not be edited at all."""
    backup: Path | None
    """The folder with the files that `overwrite` moved out of the way."""
    notes: tuple[str, ...]
    """Warnings for the user."""

    @property
    def changed(self) -> int:
        """The number of files that were written or removed."""
        return len(self.written) + len(self.removed)

    def summary(self) -> str:
        """Return a message that counts the files, and says where any backup is."""
        groups = {"written": self.written, "removed": self.removed, "unchanged": self.unchanged, "kept": self.kept}
        counts = ", ".join(f"{len(names):,} {label}" for label, names in groups.items() if names or label == "written")
        backup = f" The files that were overwritten are in {self.backup}." if self.backup else ""
        return f"Exported to {self.folder}. Files: {counts}.{backup}"

    def kept_message(self, name: str) -> str:
        """Return a message that says why a file was kept, and where any newer version of it is."""
        reason = "an older export left no checksum for it" if name in self.unverified else "it has been edited"
        message = f"Kept {name}: {reason}."
        if name in self.outdated:
            message += f" It may not fit the rest; the new version is {name}{NEW_VERSION_SUFFIX}."
        return message
