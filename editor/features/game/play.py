"""Playing the level in Godot, from where the camera is."""

import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField, show_message
from pyrelago.editor.app.widgets.settings import remember_godot, remembered_godot
from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.godot.launcher import LOG_NAME, find_godot, start_game, why_stopped
from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.assets.game_scenes import DEFAULT_LEVEL_FOLDER
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.game_scenes import linked_project, missing_scenes, set_level_folder
from pyrelago.world.io.godot.project_imports import import_project
from pyrelago.world.model.world import World

_TITLE = "Play from here"
_POLL_MS = 500
_ON_FOOT_M = 30.0
"""A camera that is higher than this above the ground starts the game at the place that it looks at."""


class GodotLauncher:
    """Exports to the world's Godot project, or else to one in the cache, starts Godot, and reports a failed start."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._link_control = editor.component(LinkControl)
        self.game: subprocess.Popen[bytes] | None = None
        self._poll_timer = QTimer(editor.window, interval=_POLL_MS)
        self._poll_timer.timeout.connect(self._poll_game)

    def play(self, *, overwrite: bool = False) -> None:
        """Move a linked game's player to the camera. With no such game, export, and start one there."""
        scene = self._session.scene()
        if scene is None:
            return
        link = self._link_control.link
        if link and not overwrite and link.move_player(*_place_in_view(scene), float(scene.camera.bearing_deg)):
            self._editor.notices.post("Asked the linked game to move its player here.")
        elif godot := find_godot(remembered_godot()):
            self._export_and_start(godot, overwrite=overwrite)
        else:
            self._ask_for_godot()

    def _export_and_start(self, godot: Path, *, overwrite: bool) -> None:
        """The game starts at the playhead, with the scenario or its loaded run."""
        session = self._session
        own_project = linked_project(session.world)
        if self._link_control.link or own_project:  # those get the world's scenario, so a loaded run cannot be played
            session.replay.show(None)
        options = self._game_options()
        run = session.replay.run
        world = session.world.with_scenario(run) if run else session.world
        island = session.island.name
        game = self.game

        def work(progress: Progress) -> ExportResult:
            if game:
                game.terminate()
                game.wait()
            if own_project:
                result = export(world, own_project, "godot", progress=progress, overwrite=overwrite)
                log = _play_folder() / "import.log"
                if import_project(godot, own_project, log, progress):
                    return result
                return replace(
                    result, notes=(*result.notes, f"Godot could not import all the game's files: see {log}.")
                )
            in_small_game = set_level_folder(world, DEFAULT_LEVEL_FOLDER)
            result = export(in_small_game, _play_folder(), "godot", island, progress, overwrite=overwrite, alone=True)
            return _with_one_note_on_scenes(result, world)

        self._poll_timer.stop()
        start = partial(self._start, godot, own_project or _play_folder(), options)
        self._editor.export_task.run(work, start, partial(self.play, overwrite=True))

    def _game_options(self) -> dict[str, object]:
        scene = self._session.scene()
        assert scene
        x, z = scene.walker.position if scene.walker else scene.marker or _place_in_view(scene)
        options = {"at": f"{x:.2f},{z:.2f},{scene.camera.bearing_deg:.1f}", "hour": scene.hour}
        return options | {"scenario": scene.scenario.name, "time": scene.time_s}

    def _start(self, godot: Path, project: Path, options: dict[str, object]) -> str:
        link = self._link_control.link
        self.game = start_game(godot, project, _play_folder() / LOG_NAME, options, link.address if link else "")
        self._poll_timer.start()
        return "Starting Godot."

    def _poll_game(self) -> None:
        if self.game and (status := self.game.poll()) is not None:
            self._poll_timer.stop()
            if status:
                show_message(self._editor.window, _TITLE, why_stopped(status, _play_folder() / LOG_NAME))

    def _ask_for_godot(self) -> None:
        def submit() -> None:
            if not find_godot(str(program.path())):
                raise InputError(f"{program.path()} is not a program. Choose Godot's own file.")
            remember_godot(program.path())
            self.play()

        about = "Godot 4.6 or later is not on the PATH. Say where it is, and that will be remembered."
        dialog = FormDialog(self._editor.window, _TITLE, "Play", about)
        program = PathField(QFileDialog.FileMode.ExistingFile)
        dialog.fields.addRow("Godot", program)
        dialog.ask(submit)


def _place_in_view(scene: Scene) -> tuple[float, float]:
    """Return x and z under the camera, or from high up those of the place that it looks at."""
    x, y, z = scene.camera.eye
    view_centre = Pointer((0.5, 0.5), (1, 1), scene.camera, scene.ground)
    if view_centre.point is not None and y - view_centre.point[1] > _ON_FOOT_M and view_centre.world_position:
        x, z = view_centre.world_position
    return float(x), float(z)


def _with_one_note_on_scenes(result: ExportResult, world: World) -> ExportResult:
    """The small game lacks all of the team's scenes, which is no fault in their paths."""
    warnings = {message for _, message in missing_scenes(world, result.folder)}
    notes = [note for note in result.notes if note not in warnings]
    own = "The small game has none of your scenes. Link your Godot project to see them."
    return replace(result, notes=(*notes, own)) if warnings else result


def _play_folder() -> Path:
    return user_cache_path("pyrelago") / "play"
