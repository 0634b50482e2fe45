"""The real `pyrelago` command, driven from inside: `python -m benchmarks.window STARTED_AT MODE [WORLD]`.

The mode is start, fly, town or play. It waits until the island is editable.
To fly, it then travels to eight more islands, and flies low over the jungle.
For the town, it plays that fire from its saved view, with the Cost tab, and then walking down its street,
first at the render scale that the editor chooses and then at full scale.
To play, it runs the demo's fires in turn for half an hour.
It prints one JSON object of what it measured. Imports wait until they are needed, since the start is being timed.
"""

import gc
import importlib
import json
import os
import statistics
import sys
import time
import traceback

RUN_S = 20
LAPS = 10
TURN_S = 60


def start(window, report, started_at):
    """Like `fly`, a generator that yields whatever it is waiting for."""
    from pyrelago.editor.features.welcome.hints import Hints
    from pyrelago.editor.features.welcome.start_screen import StartScreen

    yield lambda: editable(window)
    report["start_s"] = time.time() - started_at
    window.editor.component(StartScreen).dismiss()
    window.editor.component(Hints).hide()
    yield lambda: window.editor.session.preview.fire
    report["fire_s"] = time.time() - started_at
    yield lambda: window.editor.viewport.settled and window.editor.session.workers.idle


def fly(window, report):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from pyrelago.editor.app.statistics import process_bytes
    from pyrelago.editor.scene.camera import Camera
    from pyrelago.world.terrain.surface import height_at

    session = window.editor.session
    view = window.editor.viewport.widget
    travels_s = []
    frames = []
    scales = watch_scales(window)
    window.showNormal()
    window.resize(1280, 720)
    for island in session.world.islands[1:9]:
        started = time.perf_counter()
        session.travel_to(island)
        yield lambda: editable(window)
        travels_s.append(time.perf_counter() - started)

    def keep_low(frame_s):
        frames.append(time.perf_counter())
        x, y, z = session.camera.eye
        session.set_camera(session.camera.moved((0, height_at(session.ground, x, z) + 60 - y, 0)))

    jungle = session.world.island("Verdant Deep")
    session.travel_to(jungle, Camera((jungle.grid.origin[0] + 900, 150, jungle.grid.origin[1] + 2600), 50, 12, 300))
    yield lambda: editable(window) and window.editor.viewport.settled
    window.editor.viewport.presented.connect(keep_low)
    scales.clear()
    QTest.mousePress(view, Qt.MouseButton.RightButton, pos=QPoint(300, 200))
    QTest.keyPress(view, Qt.Key.Key_W)
    yield lambda: frames and frames[-1] - frames[0] > RUN_S
    QTest.mouseRelease(view, Qt.MouseButton.RightButton, pos=QPoint(300, 200))
    report |= {"travel_s": max(travels_s), **rates(frames, scales), "ram_mb": process_bytes() / 2**20}


def town(window, report):
    from pyrelago.editor.features.walk.mode import WalkMode
    from pyrelago.editor.features.walk.simulation import WalkSimulation
    from pyrelago.editor.render.quality import MEDIUM

    session = window.editor.session
    frames = []
    scales = watch_scales(window)
    window.showNormal()
    window.resize(1280, 720)
    session.choose_scenario([scenario.name for scenario in session.world.scenarios].index("town"))
    yield lambda: editable(window) and session.presenter.sources and session.workers.idle
    window.editor.viewport.presented.connect(lambda frame_s: frames.append(time.perf_counter()))

    def walk():
        window.editor.actions["view.costs"].trigger()
        session.view_options.set_marker(session.scenario.guards[0].route[0])
        window.editor.component(WalkMode).toggle()
        session.extension(WalkSimulation).turn(90 - session.extension(WalkSimulation).walker.bearing_deg, 0)
        session.extension(WalkSimulation).keys.add("W")

    def walk_at_full_scale():
        window.editor.viewport._governor.quality = lambda *preset, **conditions: MEDIUM
        window.editor.actions["view.costs"].trigger()
        walk()

    costs = window.editor.actions["view.costs"].trigger
    for name, prepare in (("design", bool), ("costs", costs), ("walk", walk), ("full scale", walk_at_full_scale)):
        session.playhead.seek(session.preview.fire.burn.events.peak[0] - RUN_S / 2)
        session.playhead.set_speed(1)
        yield lambda: window.editor.viewport.settled and session.workers.idle
        session.playhead.toggle()
        prepare()
        frames.clear()
        scales.clear()
        yield lambda: frames and frames[-1] - frames[0] > RUN_S
        session.playhead.toggle()
        session.extension(WalkSimulation).stop()
        report[name] = rates(frames, scales)


def play(window, report):
    """Each lap gives each scenario a turn, from its start."""
    from pyrelago.editor.app.statistics import process_bytes
    from pyrelago.editor.render.gl.metering import count_gl_objects

    session = window.editor.session
    frames = []
    report["laps"] = []
    window.editor.viewport.presented.connect(frames.append)
    for _ in range(LAPS):
        for number, speed in enumerate((20, 20, 5)):
            session.choose_scenario(number)
            yield lambda: editable(window) and session.presenter.sources
            session.playhead.rewind()
            session.playhead.set_speed(speed)
            session.playhead.toggle()
            until = time.perf_counter() + TURN_S
            yield lambda until=until: time.perf_counter() > until
        window.editor.viewport.widget.makeCurrent()
        report["laps"].append(
            {"frames": len(frames), "ram_mb": process_bytes() >> 20, "gl_objects": count_gl_objects()}
        )
        frames.clear()


def watch_scales(window):
    """A list to which each frame adds its render scale."""
    scales = []
    renderer = window.editor.viewport.renderer
    draw = renderer.draw
    renderer.draw = lambda scene, onto, quality, *rest: (
        scales.append(quality.scale),
        draw(scene, onto, quality, *rest),
    )[1]
    return scales


def rates(frames, scales):
    counts = [sum(0 <= frame - frames[0] - second < 1 for frame in frames) for second in range(RUN_S)]
    return {
        "fps": statistics.mean(counts),
        "worst_second_fps": min(counts),
        "median_render_scale": statistics.median(scales),
    }


def editable(window):
    return (
        not window.editor.is_loading
        and not window.editor.viewport_area.loading_screen.isVisible()
        and len(window.editor.session.world.islands) > 1
    )


def fail(kind, error, trace):
    """End the run with the traceback. The editor would show a dialog, and wait for an answer."""
    traceback.print_exception(error)
    os._exit(1)


def main(started_at, mode, *folder):
    from pyrelago.editor.cli import main as pyrelago

    gc.disable()  # as the command does before its own imports
    importlib.import_module("pyrelago.fire")  # and before Qt, as the command does
    from PySide6.QtCore import QTimer

    from pyrelago.editor.app.window import application

    def script(qt):
        window = next(widget for widget in qt.topLevelWidgets() if hasattr(widget, "editor"))
        report = {}
        sys.excepthook = fail
        yield from start(window, report, float(started_at))
        yield from {"fly": fly, "town": town, "play": play}[mode](window, report) if mode != "start" else ()
        print(json.dumps(report))
        window.close()

    def start_and_drive(advice, start_qt=application._start_qt):
        qt = start_qt(advice)
        steps = script(qt)
        waiting = [lambda: True]
        timer = QTimer(qt, interval=10)
        timer.timeout.connect(lambda: waiting[-1]() and waiting.append(next(steps, bool)))
        timer.start()
        return qt

    application._start_qt = start_and_drive
    sys.argv = ["pyrelago", *(["open", *folder] if folder else [])]
    pyrelago()


if __name__ == "__main__":
    main(*sys.argv[1:])
