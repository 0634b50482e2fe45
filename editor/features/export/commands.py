"""The commands that export the level, export it again, and play it in Godot."""

import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField, show_message
from pyrelago.editor.app.widgets.notices import Notices
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.app.widgets.tasks import TaskQueue
from pyrelago.editor.export.exporting import available_exporters, export
from pyrelago.editor.export.godot.launcher import LOG_NAME, find_godot, start_game
from pyrelago.editor.export.plan import ForeignFileError
from pyrelago.editor.export.record import NEW_VERSION_SUFFIX
from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress

_TARGET = "export_target"
_GODOT = "godot"
_WATCH_MS = 500
_MOST_LISTED = 8
_MOST_IN_A_NOTICE = 3
_ON_FOOT_M = 30.0
"""A camera that is higher than this above the ground starts the game at the place that it looks at."""


class _ExportRequest(NamedTuple):
    folder: Path
    target: str
    island_id: str | None


class ExportCommands:
    def __init__(
        self, window: QWidget, session: Session, tasks: TaskQueue, notices: Notices, linking: LinkControl
    ) -> None:
        self._linking = linking
        self._window = window
        self._session = session
        self._tasks = tasks
        self._notices = notices
        self._settings = user_settings()
        self._last: _ExportRequest | None = None
        self._told_of: set[Path] = set()
        session.opened.connect(self._forget)
        self.game: subprocess.Popen[bytes] | None = None
        self._watch = QTimer(window, interval=_WATCH_MS)
        self._watch.timeout.connect(self._look_at_game)

    def export(self) -> None:
        session = self._session
        last = self._last
        saved = session.document.folder or Path.home() / "untitled"
        dialog = FormDialog(self._window, "Export", "Export")
        target = QComboBox()
        islands = QComboBox()
        folder = PathField(
            QFileDialog.FileMode.Directory, last.folder if last else saved.with_name(f"{saved.name}-level")
        )
        exporters = available_exporters()
        for name, one in exporters.items():
            target.addItem(one.title, name)
        islands.addItem("All", None)
        islands.addItem(f"Only {session.island.name}", session.island.id)
        islands.setCurrentIndex(bool(last and last.island_id))
        target.setCurrentIndex(max(target.findData(last.target if last else self._settings.value(_TARGET)), 0))
        target.currentIndexChanged.connect(lambda: dialog.set_description(exporters[target.currentData()].description))
        dialog.set_description(exporters[target.currentData()].description)
        for title, field in (("Folder", folder), ("For", target), ("Islands", islands)):
            dialog.fields.addRow(title, field)
        dialog.fields.setRowVisible(islands, len(session.world.islands) > 1)
        dialog.ask(lambda: self._export(_ExportRequest(folder.path(), target.currentData(), islands.currentData())))

    def export_again(self) -> None:
        """The first time, it asks."""
        if self._last:
            self._export(self._last)
        else:
            self.export()

    def play(self, *, overwrite: bool = False) -> None:
        """The island on show, in a project of the cache's, with the scenario or its loaded run at the playhead."""
        godot = find_godot(str(self._settings.value(_GODOT, "")))
        session = self._session
        project = _play_folder()
        if self._linking.link:  # which would send the game the scenario as it is in the world
            session.replay.show(None)
        if godot is None:
            self._ask_for_godot()
        elif options := self._game_options():
            world = session.world.with_scenario(run) if (run := session.replay.run) else session.world
            island = session.island.name
            game = self.game

            def work(progress: Progress) -> ExportResult:
                if game:
                    game.terminate()
                    game.wait()
                return export(world, project, "godot", island, progress, overwrite=overwrite, alone=True)

            self._watch.stop()
            self._run(work, partial(self._start, godot, options), partial(self.play, overwrite=True))

    def _forget(self) -> None:
        self._last = None

    def _export(self, choice: _ExportRequest, *, overwrite: bool = False) -> None:
        world = self._session.world
        names = {island.id: island.name for island in world.islands}
        if choice.island_id and choice.island_id not in names:
            self._last = choice._replace(island_id=None)
            self._notices.post("The island that was last exported is gone. Choose what to export.")
            self.export()
            return
        self._last = choice
        self._settings.setValue(_TARGET, choice.target)
        island = names[choice.island_id] if choice.island_id else None
        work = partial(export, world, choice.folder, choice.target, island, overwrite=overwrite)
        self._run(work, None, partial(self._export, choice, overwrite=True))

    def _run(
        self, work: Callable[[Progress], ExportResult], then: Callable[[], str] | None, overwrite: Callable[[], None]
    ) -> None:
        """Export on a worker, and tell how it went. `then` follows it, and returns words in place of the summary."""

        def attempt(progress: Progress) -> ExportResult | ForeignFileError:
            try:
                return work(progress)
            except ForeignFileError as error:
                return error

        def done(result: ExportResult | ForeignFileError) -> None:
            choices: dict[str, Callable[[], object]] = {"Overwrite, with a backup": overwrite}
            if isinstance(result, ForeignFileError):
                show_message(self._window, "Export", str(result), choices, dismissal="Cancel")
                return
            words = [then() if then else result.summary(), *result.notes]
            if result.kept:
                words.append(f"Kept {', '.join(_first(result.kept, _MOST_IN_A_NOTICE))}.")
            if then and result.backup:
                words.append(f"The files that were overwritten are in {result.backup}.")
            self._notices.post(" ".join(words))
            if self._is_news(result):
                show_message(self._window, "Export", _about_kept(result), choices, dismissal="Keep mine")

        self._tasks.run("Exporting", attempt, done, exclusive=False)

    def _is_news(self, result: ExportResult) -> bool:
        """A kept file gets a dialog the first time, and again whenever there is a newer version of it."""
        untold = {result.folder / name for name in result.kept} - self._told_of
        self._told_of |= untold
        return bool(untold) or any(name + NEW_VERSION_SUFFIX in result.written for name in result.outdated)

    def _game_options(self) -> dict[str, object]:
        scene = self._session.scene()
        if scene is None:
            return {}
        camera = scene.camera
        (x, y, z) = scene.camera.eye
        seen = Pointer((0.5, 0.5), (1, 1), camera, scene.ground)
        aloft = seen.point is not None and y - seen.point[1] > _ON_FOOT_M
        x, z = (
            scene.walker.position
            if scene.walker
            else scene.marker or (seen.world_position if aloft else None) or (x, z)
        )
        options = {"at": f"{x:.2f},{z:.2f},{camera.bearing_deg:.1f}", "hour": scene.hour}
        return options | {"scenario": scene.scenario.name, "time": scene.time_s}

    def _start(self, godot: Path, options: dict[str, object]) -> str:
        self.game = start_game(godot, _play_folder(), options, self._linking.link.address if self._linking.link else "")
        self._watch.start()
        return "Starting Godot."

    def _look_at_game(self) -> None:
        if self.game and (status := self.game.poll()) is not None:
            self._watch.stop()
            if status:
                text = f"Godot stopped with status {status}. It must be 4.6 or later."
                show_message(self._window, "Play in Godot", f"{text} Its log is {_play_folder() / LOG_NAME}.")

    def _ask_for_godot(self) -> None:
        def submit() -> None:
            if not find_godot(str(program.path())):
                raise InputError(f"{program.path()} is not a program. Choose Godot's own file.")
            self._settings.setValue(_GODOT, str(program.path()))
            self.play()

        about = "Godot 4.6 or later is not on the PATH. Say where it is, and that will be remembered."
        dialog = FormDialog(self._window, "Play in Godot", "Play", about)
        program = PathField(QFileDialog.FileMode.ExistingFile)
        dialog.fields.addRow("Godot", program)
        dialog.ask(submit)


def _first(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], f"and {len(lines) - most:,} more"] if len(lines) > most else list(lines)


def _about_kept(result: ExportResult) -> str:
    names = sorted(result.kept, key=lambda name: name not in result.outdated)
    listed = "\n".join(_first([result.kept_message(name) for name in names], _MOST_LISTED))
    remedy = "To get the export's own version of one, delete it and export again."
    return f"The level is exported to {result.folder}.\n\n{listed}\n\n{remedy}"


def _play_folder() -> Path:
    return user_cache_path("pyrelago") / "play"
