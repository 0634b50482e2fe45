"""What an export did, and the words that tell a designer of it."""

from dataclasses import dataclass
from pathlib import Path

from pyrelago.editor.export.record import NEW_VERSION_SUFFIX


@dataclass(frozen=True)
class ExportResult:
    """Files are named by their paths in the folder, with forward slashes."""

    folder: Path
    written: tuple[str, ...]
    removed: tuple[str, ...]
    unchanged: tuple[str, ...]
    kept: tuple[str, ...]
    """Edited since an export wrote them, and so left as they are."""
    outdated: tuple[str, ...]
    """Those of `kept` that the export has a newer version of, which it has put beside each."""
    unverified: tuple[str, ...]
    """Those of `kept` that may not be edited at all: no checksum of theirs is known."""
    backup: Path | None
    """The folder with the files that `overwrite` moved out of the way."""
    notes: tuple[str, ...]

    @property
    def changed(self) -> int:
        return len(self.written) + len(self.removed)

    def summary(self) -> str:
        counts = {"written": self.written, "removed": self.removed, "unchanged": self.unchanged, "kept": self.kept}
        told = ", ".join(f"{len(names):,} {what}" for what, names in counts.items() if names or what == "written")
        moved = f" The files that were overwritten are in {self.backup}." if self.backup else ""
        return f"Exported to {self.folder}. Files: {told}.{moved}"

    def kept_message(self, name: str) -> str:
        why = "an older export left no checksum for it" if name in self.unverified else "it has been edited"
        newer = (
            f" It may not fit the rest; the new version is {name}{NEW_VERSION_SUFFIX}." if name in self.outdated else ""
        )
        return f"Kept {name}: {why}.{newer}"
