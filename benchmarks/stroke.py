"""From a press of the brush to its effect on a 500 m fire, in the real window, on the painted island."""

import statistics
import time

from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.islands import painted_island, time_to_span
from benchmarks.timing import seconds
from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.fire import burn
from pyrelago.world.model.document import Document
from pyrelago.world.terrain.palette import material_index
from pyrelago.world.terrain.surface import height_at

STROKES = 9


def main() -> None:
    prepare_qt()
    application = QApplication([])
    from pyrelago.editor.app.window.main_window import MainWindow

    def wait(done):
        while not done():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    world, scenario = painted_island()
    fire_s = time_to_span(burn(world, scenario).arrival, 500)
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    session = window.editor.session
    view = window.editor.viewport.widget
    session.open(Document(world, disposable=True))
    wait(lambda: session.ready)
    session.set_camera(session.camera.focused((2200, 100, 2000), 1000))
    session.playhead.seek(fire_s)
    session.selection.choose_material(material_index(world.palette, "rock"))
    window.editor.actions["tool.material"].trigger()

    def has_effect():
        fire = session.preview.fire
        return fire and fire.burn.solved_to_s > fire_s and fire.burn.layer.value(1020, 1044) == float("inf")

    solved = []
    shown = []
    drawing = [False]
    session.preview.changed.connect(lambda: solved.append(time.perf_counter()) if has_effect() else None)
    window.editor.viewport.drawn.connect(lambda: drawing.append(has_effect()))
    view.frameSwapped.connect(lambda: shown.append(time.perf_counter()) if drawing[-1] else None)

    results = []
    for _ in range(STROKES):
        wait(lambda: session.workers.idle and window.editor.viewport.settled)
        place = (2088, height_at(session.island, 2088, 2040), 2040)  # just downwind, so all the fire is solved again
        at = QPoint(*map(round, session.camera.pixel(place, (view.width(), view.height()))))
        solved.clear()
        shown.clear()
        started = time.perf_counter()
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=at)
        wait(lambda: shown)
        results.append((solved[0] - started, shown[0] - started))
        session.document.undo()
    solved_s, shown_s = (statistics.median(column) for column in zip(*results, strict=True))
    whole_s = seconds(lambda: burn(world, scenario))
    print(
        f"A stroke on a 500 m fire: solved in {1000 * solved_s:.0f} ms, on the screen in {1000 * shown_s:.0f} ms, "
        f"1/{whole_s / shown_s:.0f} of a whole solve ({view.width()} × {view.height()})"
    )
    window.close()


if __name__ == "__main__":
    main()
