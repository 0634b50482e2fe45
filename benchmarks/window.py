"""Run as a script: the real `pyrelago` command, driven from inside. It prints one JSON object of what it measured.

    python -m benchmarks.window STARTED_AT [WORLD]

It waits until the island is editable, then travels to each of the first nine islands, and flies over the jungle.
"""

import json
import statistics
import sys
import time


def drive(window, report):
    """A generator: it yields whatever it is waiting for."""
    import psutil
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from pyrelago.editor.session.camera import Camera

    session, view = window.session, window.viewport.widget

    def editable():
        return not window.loading and not window.centre.curtain.isVisible() and len(session.world.islands) > 1

    yield editable
    report["start_s"] = time.time() - report.pop("started")
    yield lambda: window.viewport.settled and session.workers.idle
    if report.pop("start_only"):
        return
    window.showNormal()
    window.resize(1280, 720)
    travels_s = []
    for island in session.world.islands[1:9]:
        started = time.perf_counter()
        session.visit(island)
        yield editable
        travels_s.append(time.perf_counter() - started)
    report["travel_s"] = max(travels_s)

    jungle = session.world.island("Verdant Deep")
    session.visit(jungle, Camera((jungle.grid.origin[0] + 900, 150, jungle.grid.origin[1] + 2600), 50, 12, 300))
    yield lambda: editable() and window.viewport.settled
    frames = []

    def keep_low(frame_s):
        frames.append(time.perf_counter())
        session.look(session.camera.moved((0, ground_m() + 60 - session.camera.eye[1], 0)))

    def ground_m():
        from pyrelago.world.surface import height_at

        return height_at(session.ground, *session.camera.eye[::2])

    window.viewport.presented.connect(keep_low)
    QTest.mousePress(view, Qt.MouseButton.RightButton, pos=QPoint(300, 200))
    QTest.keyPress(view, Qt.Key.Key_W)
    yield lambda: frames and frames[-1] - frames[0] > 20
    QTest.mouseRelease(view, Qt.MouseButton.RightButton, pos=QPoint(300, 200))
    seconds = [sum(at <= frame < at + 1 for frame in frames) for at in (frames[0] + second for second in range(20))]
    report |= {"fps": statistics.mean(seconds), "worst_second_fps": min(seconds), "window": window.size().toTuple()}
    report["ram_mb"] = psutil.Process().memory_info().rss / 2**20


def main() -> None:
    from pyrelago.editor.cli import main as pyrelago
    from pyrelago.editor.ui import application

    report, start_qt = {}, application._start_qt

    def start_and_drive(advice):
        from PySide6.QtCore import QTimer

        qt, steps, waiting = start_qt(advice), None, None

        def tick():
            nonlocal steps, waiting
            window = next(widget for widget in qt.topLevelWidgets() if hasattr(widget, "session"))
            steps = steps or drive(window, report)
            if waiting is None or waiting():
                waiting = next(steps, None)
                if waiting is None:
                    print(json.dumps(report))
                    timer.stop()
                    window.close()

        timer = QTimer(qt, interval=10)
        timer.timeout.connect(tick)
        timer.start()
        return qt

    application._start_qt = start_and_drive
    flags = [word for word in sys.argv[2:] if word.startswith("--")]
    started, folders = sys.argv[1], [word for word in sys.argv[2:] if word not in flags]
    sys.argv = ["pyrelago", *(["open", *folders] if folders else [])]
    report |= {"started": float(started), "start_only": "--start-only" in flags}
    pyrelago()


if __name__ == "__main__":
    main()
