"""What one move of the mouse costs the main thread in the real window, with all that hears of it but the frame."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.editor.cli.runtime import favour_main_thread
from pyrelago.editor.scene.camera import Camera
from pyrelago.world import demo_world
from pyrelago.world.model.document import Document
from pyrelago.world.scenario.scenario import ScenarioView

VIEW = ScenarioView(target=(1330, 20, 1700), distance_m=600, pitch_deg=50)
MOVES = 40


def main() -> None:
    favour_main_thread()
    prepare_qt()
    application = QApplication([])
    from pyrelago.editor.app.window.main_window import MainWindow

    window = MainWindow()
    session = window.editor.session
    view = window.editor.viewport.widget

    def settle() -> None:
        while not (session.workers.idle and window.editor.viewport.settled):
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def moves_ms() -> float:
        """The thread's own time: its waits for the GIL and for a core are left out."""
        times_ms = []
        for move in range(MOVES):
            pixel = QPoint(200 + 8 * move, 300)
            begun = time.thread_time()
            window.editor.input.eventFilter(view, _moved(pixel))
            times_ms.append(1000 * (time.thread_time() - begun))
            application.processEvents()
        return float(np.median(times_ms))

    window.show()
    session.open(Document(demo_world(), disposable=True))
    settle()
    session.set_camera(Camera.from_view(VIEW))
    for tool in ("sculpt", "material", "plants"):
        window.editor.actions[f"tool.{tool}"].trigger()
        for size_m in (100, 500):
            window.editor.toolbox.set_option("size_m", size_m)
            settle()
            hover_ms = moves_ms()
            QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(200, 300))
            drag_ms = moves_ms()
            QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(200 + 8 * MOVES, 300))
            session.document.undo()
            print(f"{tool:9}{size_m} m: {drag_ms:5.1f} ms a move, {drag_ms / hover_ms:.1f}× hovering")
    window.close()


def _moved(pixel: QPoint) -> QMouseEvent:
    button = Qt.MouseButton.NoButton
    plain = Qt.KeyboardModifier.NoModifier
    return QMouseEvent(QEvent.Type.MouseMove, QPointF(pixel), QPointF(pixel), button, button, plain)


if __name__ == "__main__":
    main()
