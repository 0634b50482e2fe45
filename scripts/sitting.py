"""The real window, posing for the manual's pictures."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.editor.scene.camera import Camera
from pyrelago.world import World
from pyrelago.world.model.document import Document
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.surface import height_at


class Sitting:
    def __init__(self, folder: Path) -> None:
        prepare_qt()
        self._folder = folder
        self._application = QApplication([])
        from pyrelago.editor.app.window.main_window import MainWindow

        self.window = MainWindow()
        self.session = self.window.editor.session
        self.view = self.window.editor.viewport.widget
        self.window.show()
        self.window.editor.actions["quality.high"].trigger()

    def open(self, world: World) -> None:
        self.session.open(Document(world, disposable=True))
        self.settle()

    def trigger(self, *commands: str) -> None:
        for command in commands:
            self.settle()
            self.window.editor.actions[command].trigger()
        self.settle()

    def look(self, x: float, z: float, **how: float) -> None:
        self.session.set_camera(
            Camera.from_view(ScenarioView(target=(x, height_at(self.session.ground, x, z), z), **how))
        )

    def pixel(self, x: float, z: float) -> QPoint:
        point = (x, height_at(self.session.ground, x, z), z)
        size = (self.view.width(), self.view.height())
        return QPoint(*map(round, self.session.camera.pixel(point, size)))

    def save(self, name: str) -> None:
        self.settle()
        self.window.grab().save(str(self._folder / name), quality=90)

    def settle(self) -> None:
        window = self.window
        while not (
            self.session.workers.idle
            and window.editor.viewport.settled
            and not window.editor.viewport_area.loading_screen.isVisible()
        ):
            self._application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
