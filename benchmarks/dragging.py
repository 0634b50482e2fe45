"""What one move of the mouse costs the main thread in the real window: `python -m benchmarks.dragging [PART]`.

The part is brushes or objects, and by default both are run. A brush's move leaves out the frame. A step of dragging
objects has the edit, the panels, the workers' replies and the frame with its uploads, and leaves out only GL's draws.
"""

import math
import sys
import time
from functools import partial
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.timing import seconds
from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.editor.cli.runtime import favour_main_thread
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.world import (
    Ignition,
    Placement,
    Scenario,
    Wind,
    World,
    demo_world,
    flat_world,
    move_objects,
    place_objects,
)
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.model.document import Document
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.surface import height_at

VIEW = ScenarioView(target=(1330, 20, 1700), distance_m=600, pitch_deg=50)
MOVES = 40

OBJECT_COUNTS = 1000, 96_000
DRAGGED = [f"dragged-{number}" for number in range(100)]
MIDDLE_M = 1024
STEPS = 120
STEP_PAUSE_S = 0.01
ROUNDS = 3


def settle(editor) -> None:
    while not (editor.session.workers.idle and editor.viewport.settled):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def brushes(editor) -> None:
    session = editor.session
    view = editor.viewport.widget

    def moves_ms() -> float:
        """The thread's own time: its waits for the GIL and for a core are left out."""
        times_ms = []
        for move in range(MOVES):
            pixel = QPoint(200 + 8 * move, 300)
            begun = time.thread_time()
            editor.input.eventFilter(view, _moved(pixel))
            times_ms.append(1000 * (time.thread_time() - begun))
            QApplication.processEvents()
        return float(np.median(times_ms))

    session.open(Document(demo_world(), disposable=True))
    settle(editor)
    session.set_camera(Camera.from_view(VIEW))
    for tool in ("sculpt", "material", "plants"):
        editor.actions[f"tool.{tool}"].trigger()
        for size_m in (100, 500):
            editor.toolbox.set_option("size_m", size_m)
            settle(editor)
            hover_ms = moves_ms()
            QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(200, 300))
            drag_ms = moves_ms()
            QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(200 + 8 * MOVES, 300))
            session.document.undo()
            print(f"{tool:9}{size_m} m: {drag_ms:5.1f} ms a move, {drag_ms / hover_ms:.1f}× hovering")


def crowded_world(object_count: int, prefab: str, spacing_m: float) -> World:
    """A hundred haystacks, one of them lit, amid a square of one prefab whose rows are groups. Each part counts."""
    count = (object_count - len(DRAGGED)) // len(frontier_kit()[prefab].parts)
    side = math.ceil(math.sqrt(count))

    def position(number: int, side: int, spacing_m: float) -> dict[str, float]:
        south_m, east_m = (MIDDLE_M + spacing_m * (index - side // 2) for index in divmod(number, side))
        return {"east_m": east_m, "south_m": south_m}

    dragged = [Placement(name=name, prefab="hay", **position(number, 10, 3.5)) for number, name in enumerate(DRAGGED)]
    others = [
        Placement(
            name=f"other-{number}", prefab=prefab, group=f"row {number // side}", **position(number, side, spacing_m)
        )
        for number in range(count)
    ]
    world = place_objects(flat_world(2 * MIDDLE_M, material="dirt"), [*dragged, *others])
    view = ScenarioView(target=(MIDDLE_M, height_at(world.island(), MIDDLE_M, MIDDLE_M), MIDDLE_M), distance_m=150)
    wind = Wind(speed_m_s=3, bearing_deg=90)
    return world.with_scenario(Scenario(name="fire", ignitions=[Ignition(on=DRAGGED[0])], wind=wind, view=view))


def drag_objects(editor, world: World) -> tuple[np.ndarray, int]:
    """Return how many fires were solved meanwhile, after a row of milliseconds for each step.

    A row has the thread's own time for the move, for replies and repaints, and for the frame; then the clock's for all.
    """
    session = editor.session
    viewport = editor.viewport
    view = viewport.widget
    session.open(Document(world, disposable=True))
    settle(editor)
    editor.actions["tool.select"].trigger()
    session.selection.select_many(map(SelectedObject, DRAGGED))
    session.playhead.seek(20)
    settle(editor)
    grabbed = world.island().objects.by_name[DRAGGED[-1]]
    point = grabbed.east_m, height_at(session.ground, grabbed.east_m, grabbed.south_m) + 1, grabbed.south_m
    start = QPoint(*map(int, session.camera.pixel(point, (view.width(), view.height()))))

    def frame() -> None:
        viewport._canvas.set_current()
        viewport._draw(None)

    view.setUpdatesEnabled(False)  # so that each step has exactly one frame
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    rows = []
    fires = {}
    for step in range(STEPS):
        move = partial(editor.input.eventFilter, view, _moved(start + QPoint(8 + step, 0)))
        begun = time.perf_counter()
        thread_s = [time.thread_time()]
        for work in (move, QApplication.processEvents, frame):
            work()
            thread_s.append(time.thread_time())
        rows.append([*np.diff(thread_s), time.perf_counter() - begun])
        fires[session.preview.fire.conditions.island.objects] = None
        time.sleep(STEP_PAUSE_S)
    assert session.island.objects.changed_since(world.island().objects)
    editor.input.cancel()
    view.setUpdatesEnabled(True)
    return 1000 * np.array(rows), len(fires) - 1


def objects(editor) -> None:
    from pyrelago.editor.render.gl.calls import DRAW_CALLS, gl

    for prefab, spacing_m in (("fence", 6), ("house", 20)):
        worlds = [crowded_world(count, prefab, spacing_m) for count in OBJECT_COUNTS]
        with patch.multiple(gl, **dict.fromkeys([*DRAW_CALLS, "Clear"], lambda *arguments: None)):
            drags = [[drag_objects(editor, world) for world in worlds] for _ in range(ROUNDS)]
        steps_ms = [np.vstack([rows for rows, _ in column]) for column in zip(*drags, strict=True)]
        fires = [sum(count for _, count in column) for column in zip(*drags, strict=True)]
        print(
            f"Dragging {len(DRAGGED)} among {OBJECT_COUNTS[0]:,} and {OBJECT_COUNTS[1]:,} objects, which are {prefab}s"
        )
        _compare("a step", *(rows[:, :3].sum(1) for rows in steps_ms))
        for column, name in enumerate(("  the move", "  replies, repaints", "  the frame", "a step, by the clock")):
            _compare(name, *(rows[:, column] for rows in steps_ms))
        moves_ms = [
            [1000 * seconds(partial(move_objects, world, DRAGGED, east_m=1 + step / 4)) for world in worlds]
            for step in range(STEPS)
        ]
        _compare("move_objects alone", *np.transpose(moves_ms))
        print(f"  new fires shown in {ROUNDS * STEPS} steps: {fires[0]} and {fires[1]}")


def _compare(name: str, few_ms: np.ndarray, many_ms: np.ndarray) -> None:
    figures = (
        f"{average.__name__} {average(few_ms):5.1f} and {average(many_ms):5.1f} ms, "
        f"{average(many_ms) / average(few_ms):.2f}×"
        for average in (np.median, np.mean)
    )
    print(f"  {name:22}", "   ".join(figures))


def _moved(pixel: QPoint) -> QMouseEvent:
    button = Qt.MouseButton.NoButton
    plain = Qt.KeyboardModifier.NoModifier
    return QMouseEvent(QEvent.Type.MouseMove, QPointF(pixel), QPointF(pixel), button, button, plain)


def main(*parts: str) -> None:
    favour_main_thread()
    prepare_qt()
    application = QApplication([])
    from pyrelago.editor.app.window.main_window import MainWindow

    window = MainWindow()
    window.show()
    for part in parts or ("brushes", "objects"):
        {"brushes": brushes, "objects": objects}[part](window.editor)
    window.close()
    application.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
