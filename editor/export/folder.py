"""An export's folder: new files are made aside and moved in at the end, and nobody else's are touched."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.storage.durable import write_whole

_STAGE_PREFIX = ".pyrelago-exporting-"
LEDGER_NAME = ".pyrelago-export.json"
"""Lists the files that exports have written here, which are the only ones that an export may replace or delete."""


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to write into. If the block ends well, its files replace the previous export's."""
    with explaining_os_errors("export to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        for left_by_a_kill in folder.glob(f"{_STAGE_PREFIX}*"):
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_STAGE_PREFIX, dir=folder) as stage:
            yield Path(stage)
            _move_in(Path(stage), folder)


def _move_in(stage: Path, folder: Path) -> None:
    # Deepest first, so that the file at the top, which names the others, is the last to change.
    new = [path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()]
    new.sort(key=lambda name: (-name.count("/"), name))
    old = _ledger(folder)
    for name in new:
        if name not in old and (folder / name).exists():
            raise InputError(f"{folder / name} was not written by an export. Move it, or choose another folder.")
    _write_ledger(folder, old | set(new))
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(stage / name, folder / name)
    for name in old - set(new):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _write_ledger(folder, set(new))


def _ledger(folder: Path) -> set[str]:
    """With no readable ledger, no file counts as ours."""
    try:
        names = json.loads((folder / LEDGER_NAME).read_bytes())
        return {name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())}
    except (FileNotFoundError, ValueError, TypeError):
        return set()


def _write_ledger(folder: Path, names: set[str]) -> None:
    write_whole(folder / LEDGER_NAME, json.dumps(sorted(names), indent=2).encode())
