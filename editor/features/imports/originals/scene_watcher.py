"""Noticing that a scene of the game's has changed, and importing it again."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.widgets.form_dialog import naming_fields
from pyrelago.editor.app.widgets.settings import remembered_godot
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.imported_assets import ImportedAsset, imported_assets
from pyrelago.world.exchange.reimport import reload_scenes
from pyrelago.world.exchange.scene_files import ChangedScene, changed_scenes
from pyrelago.world.io.godot.program import find_godot
from pyrelago.world.io.godot.scene_copy import NotImportedError
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World

_DELAY_MS = 300
_MAX_TOLD = 3


class SceneWatcher(QObject):
    """Looks at the scenes, on a worker, when a world is opened and when the window gets the focus.

    Those that have changed are one undo step. A version comes in by itself only once, so that an undo holds.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor = editor
        self._session = editor.session
        self._dealt_with: set[tuple[object, str]] = set()
        self._last_problems: list[str] = []
        self._is_looking = False
        self._is_closed = False
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._look)
        editor.window.installEventFilter(self)
        editor.session.opened.connect(self._on_opened)
        editor.session.reopened.connect(self._on_opened)
        editor.closing.connect(self._close)

    @property
    def selected(self) -> list[ImportedAsset]:
        """Those of the selected assets that were made from a scene."""
        users = set(self._session.extension(AssetChoice).selected_users)
        return [one for one in _scene_assets(self._session.world) if one.user in users] if users else []

    def reload_selected(self) -> None:
        """Import the selected assets' scenes again, whether or not they have changed."""
        assets = self.selected
        names = _listed(assets)
        godot = remembered_godot()

        def build(world: World, warn: Warn, progress: Progress) -> World:
            return reload_scenes(world, [asset.user for asset in assets], godot, warn, progress)

        self._editor.world_tasks.edit(
            f"Reload {names:.60}", build, None, lambda _: self._editor.notify(f"Reloaded {names}.")
        )

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._look_soon()
        return False

    @property
    def _editor_is_busy(self) -> bool:
        editor = self._editor
        is_in_gesture = editor.input.dragging or QApplication.mouseButtons() != Qt.MouseButton.NoButton
        is_asking = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        return bool(editor.tasks.busy or is_in_gesture or is_asking or self._session.is_previewing)

    def _close(self) -> None:
        self._is_closed = True
        self.timer.stop()

    def _on_opened(self) -> None:
        self._dealt_with = set()
        self._last_problems = []
        self._look_soon()

    def _look_soon(self) -> None:
        if not self._is_closed and self._session.world.game.godot_project and _scene_assets(self._session.world):
            self.timer.start()

    def _look(self) -> None:
        if self._is_looking or self._editor_is_busy:
            self._look_soon()
            return
        self._is_looking = True
        document = self._session.document
        work = partial(_find_changes, document.world, remembered_godot())
        self._session.workers.start(work, partial(self._on_changes, document), ended=self._end_look)

    def _end_look(self) -> None:
        self._is_looking = False

    def _on_changes(self, document: Document, changes: list[ChangedScene]) -> None:
        new = [one for one in changes if (one.asset.user, one.checksum) not in self._dealt_with]
        if new and (document is not self._session.document or self._editor_is_busy):
            self._look_soon()
        elif new:
            self._bring_in(new)

    def _bring_in(self, changes: Sequence[ChangedScene], *, exclusive: bool = False) -> None:
        """Editing goes on meanwhile. Only if that has changed the world is the work done again, while editing waits."""
        editor = self._editor
        document = self._session.document
        world = document.world
        godot = remembered_godot()
        brought: list[ChangedScene] = []
        broken: list[ChangedScene] = []
        problems: list[str] = []
        warnings: list[str] = []

        def work(progress: Progress) -> World:
            new = world
            for scene in dict.fromkeys(one.asset.scene for one in changes):
                own = [one for one in changes if one.asset.scene == scene]
                try:
                    new = reload_scenes(new, [one.asset.user for one in own], godot, warnings.append, progress)
                    brought.extend(own)
                except InputError as error:
                    broken.extend(() if isinstance(error, NotImportedError) else own)  # that may pass by itself
                    problems.append(f"{scene} cannot be reloaded, and is shown as it was. {error}")
            return new

        def settle(dealt_with: Sequence[ChangedScene]) -> None:
            self._dealt_with.update((one.asset.user, one.checksum) for one in dealt_with)

        def done(new: World) -> None:
            if document is not self._session.document or editor.input.dragging or editor.tasks.exclusive:
                self._look_soon()
            elif brought and not document.is_current(world):
                self._bring_in(changes, exclusive=True)
            else:
                lines = [*(problems if problems != self._last_problems else ()), *dict.fromkeys(warnings)][:_MAX_TOLD]
                self._last_problems = problems
                settle(broken)
                if brought:
                    names = _listed([one.asset for one in brought])
                    document.edit(f"Reload {names:.60}", new)
                    settle(brought)
                    lines.insert(0, f"Reloaded {names} from the game's changed scene. Undo takes that back.")
                if lines:
                    editor.notify(naming_fields("\n".join(lines)))

        editor.tasks.run("Reloading scenes", work, done, exclusive=exclusive, dropped=partial(settle, changes))


def _listed(assets: Sequence[ImportedAsset]) -> str:
    rest = len(assets) - _MAX_TOLD
    return ", ".join(asset.name for asset in assets[:_MAX_TOLD]) + f" and {rest:,} more" * (rest > 0)


def _scene_assets(world: World) -> list[ImportedAsset]:
    return [asset for asset in imported_assets(world) if asset.scene and asset.source.from_scene]


def _find_changes(world: World, godot: str, job: Job[list[ChangedScene]]) -> None:
    """A box that stands in for want of Godot is replaced once there is one. Problems lists what cannot be read."""
    with suppress(InputError):
        changes = changed_scenes(world, job.progress)
        job.send([one for one in changes if one.asset.source.scene_checksum or find_godot(godot)])
