"""The real window, linked to real Godot on the demo: how soon a stroke is in the game, and what its crowds cost."""

import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.editor.features.game.link.live_link import LiveLink
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.editor.render.objects.figure_pass import FigurePass
from pyrelago.editor.render.overlays.labels import LabelPass
from pyrelago.world import demo_world
from pyrelago.world.model.document import Document
from pyrelago.world.terrain.surface import height_at
from tests.godot.engine import GodotScript, export_project

STROKES = 15
RUN_S = 15
_GAME = """
    level.link.open(given.address)
    await level.link.synced
    await camera_at(Vector3(given.x, level.height_at(given.x, given.z) + 2.0, given.z))
    level.play_scenario("grassfire")
    level.advance(60.0)
    level.auto_advance = true
    Engine.max_fps = 60
    var kinds = {"people": 2000, "cattle": 500, "horses": 500, "sheep": 500, "deer": 500}
    var was = level.flammability_at(given.x, given.z)
    var moved_s = 0.0
    print("ready")
    while true:
        await process_frame
        if level.flammability_at(given.x, given.z) != was:
            was = level.flammability_at(given.x, given.z)
            printerr("changed at ", Time.get_unix_time_from_system())
        if level.playing == "crowded" and level.time_s >= moved_s:
            moved_s += 0.1
            for kind in kinds:
                for id in kinds[kind]:
                    var away = Vector3.RIGHT.rotated(Vector3.UP, id + level.time_s / 50.0) * sqrt(id) * 2.0
                    level.link.entities.move(kind, id, Vector3(given.x, 0.0, given.z) + away)
                    if moved_s < 0.15:
                        level.link.entities.label(kind, id, "%s %d" % [kind, id])
"""
spent_s = Counter()


def timed(owner: type, name: str) -> None:
    """By the thread's own clock, since the game and the software renderer share the two cores."""
    method = getattr(owner, name)

    def wrapper(*arguments):
        started = time.thread_time()
        method(*arguments)
        spent_s[owner.__name__] += time.thread_time() - started

    setattr(owner, name, wrapper)


def wait(done) -> None:
    while not done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def pause(seconds: float) -> None:
    until = time.monotonic() + seconds
    wait(lambda: time.monotonic() > until)


def strokes(window, game: GodotScript, place) -> None:
    session = window.editor.session
    view = window.editor.viewport.widget
    delays_ms = []
    window.editor.actions["tool.flammability"].trigger()
    at = QPoint(*map(round, session.camera.pixel(place, (view.width(), view.height()))))
    for stroke in range(STROKES):
        pause(1)
        started = time.time()
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=at)
        wait(lambda stroke=stroke: game.log.count("changed at") > 2 * stroke)
        delays_ms.append(1000 * (float(re.findall(r"changed at (\S+)", game.log)[-1]) - started))
        session.document.undo()
    print(
        f"From a click until the game has it: median {statistics.median(delays_ms):.0f} ms, worst {max(delays_ms):.0f}"
    )
    window.editor.actions["tool.select"].trigger()


def frames(window, scenario: int) -> float:
    """Taking messages in and getting figures and names ready for GL, in ms a frame."""
    window.editor.session.selection.choose_scenario(scenario)
    window.editor.component(LinkControl).restart_scenario()
    pause(4)
    shown = []
    troops = window.editor.session.extension(LinkedGame).buffers.values()
    spent_s.clear()
    window.editor.viewport.presented.connect(shown.append)
    pause(RUN_S)
    each = {name: round(1000 * seconds / len(shown), 2) for name, seconds in spent_s.items()}
    print(
        f"{sum(one.count for one in troops):,} entities, {len(shown) / RUN_S:.0f} frames a second; ms a frame: {each}"
    )
    return sum(each.values())


def main(folder: Path) -> None:
    prepare_qt()
    application = QApplication([])
    from pyrelago.editor.app.window.main_window import MainWindow

    for owner, name in ((LiveLink, "drain"), (FigurePass, "draw"), (LabelPass, "draw")):
        timed(owner, name)
    world = demo_world()
    grassfire = world.scenario("grassfire").replace(crowds=())
    world = world.with_scenario(grassfire).with_scenario(grassfire.replace(name="crowded"))
    x, z = grassfire.ignitions[0].x + 20, grassfire.ignitions[0].z
    place = (x, height_at(world.island(), x, z), z)
    project = export_project(world, folder, world.island().name)
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    QTimer(application, timeout=lambda: None).start(5)
    window.editor.session.open(Document(world, disposable=True))
    wait(lambda: window.editor.session.ready and window.editor.viewport.settled and window.editor.session.workers.idle)
    window.editor.session.set_camera(window.editor.session.camera.focused(place, 60))
    window.editor.component(LinkControl).toggle()
    game = GodotScript(project, _GAME, address=window.editor.component(LinkControl).link.address, x=x, z=z)
    try:
        wait(lambda: "ready" in game.log)
        strokes(window, game, place)
        bare_ms = frames(window, 0)
        crowded_ms = frames(window, len(world.scenarios) - 1)
        print(f"The entities cost {crowded_ms - bare_ms:.2f} ms a frame: {crowded_ms / bare_ms:.1f}× a link with none")
    finally:
        game.stop()
        window.editor.component(LinkControl).stop()
        window.editor.session.workers.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
