"""From a move of the mouse to the screen, in the real window: a point of a 2 km road against a brush stroke.

The island has 200 other modifiers of every kind, several of which the road crosses. Each step is timed to the
first frame that is drawn after it, and the next follows at once. Plants and overviews come from workers, later.
"""

import math
import time
from collections import Counter
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.dragging import settle
from benchmarks.islands import painted_island
from pyrelago import world as api
from pyrelago.editor.app.window.application import prepare_qt
from pyrelago.editor.cli.runtime import favour_main_thread
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.model.document import Document
from pyrelago.world.modifiers.kinds.erosion import Erosion
from pyrelago.world.modifiers.kinds.layers import PaintLayer, SculptLayer
from pyrelago.world.modifiers.stack import ModifierStack
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.surface import height_at

ROAD = api.Pathway(name="road", points=[(1060 + 196 * step, 2048 + 20 * (-1) ** step) for step in range(11)])
GRABBED = ROAD.points[5]
VIEW = ScenarioView(target=(GRABBED[0], 100, GRABBED[1]), distance_m=600, pitch_deg=50)
STEPS = 20
STEP_PX = 6
ROUNDS = 3
FIGURES = "to the screen", "the main thread's own time", "the edit's part of that"


def crowded_island() -> api.World:
    """The painted island with plants and 200 modifiers. The first few of each kind lie on the road."""
    random = np.random.default_rng(0)
    world = api.fill_plants(painted_island()[0].without_scenario("fire"))

    def places(count: int, *on_road: float) -> list[np.ndarray]:
        return [*(np.array([x, 2048.0]) for x in on_road), *random.uniform(500, 3600, (count - len(on_road), 2))]

    def line(middle: np.ndarray) -> list[list[float]]:
        return [(middle + np.array([random.uniform(-25, 25), south_m])).tolist() for south_m in range(-300, 301, 150)]

    for number, (x, z) in enumerate(places(30, 1900, 2600)):
        world = api.add_stamp(world, ("peak", "ridge", "mesa")[number % 3], x, z, width_m=300, height_m=25)
    for number, (x, z) in enumerate([(800, 800), (3200, 900), (900, 3200), (3200, 3200)]):
        world = api.put_modifier(world, Erosion(name=f"erosion-{number}", east_m=x, south_m=z))
    for number, middle in enumerate(places(8, 2100)):
        world = api.put_modifier(world, SculptLayer(name=f"sculpt-{number}"))
        world = api.sculpt(world, "raise", line(middle), on=f"sculpt-{number}")
        world = api.put_modifier(world, PaintLayer(name=f"paint-{number}"))
        world = api.paint(world, "material", "rock", line(middle), on=f"paint-{number}")
    for number, middle in enumerate(places(10, 2200, 1400)):
        world = api.put_modifier(world, api.River(name=f"river-{number}", points=line(middle)))
    for number, middle in enumerate(places(10, 2800)):
        shore = middle + np.array([(-50, 40), (50, 40), (50, 120), (-50, 120)])
        world = api.put_modifier(world, api.Lake(name=f"lake-{number}", points=shore.tolist()))
    for number, middle in enumerate(places(70, 1960, 2140, 1600, 2450)):
        world = api.put_modifier(world, api.Pathway(name=f"lane-{number}", points=line(middle)))
    houses = [
        api.Placement(name=f"house-{number}", prefab="house", east_m=x, south_m=z + 14)
        for number, (x, z) in enumerate(places(60, 1920, 2170, 2300))
    ]
    world = api.place_objects(world, houses)
    for house in houses:
        world = api.settle_object(world, house.name)
    return world.evaluated()


def drag(editor, tool: str) -> np.ndarray:
    """Drag from the road's point with a tool, and return a row of `FIGURES` for each step, in milliseconds."""
    session = editor.session
    view = editor.viewport.widget
    editor.actions[f"tool.{tool}"].trigger()
    session.selection.select(SelectedModifier(ROAD.name) if tool == "path" else None)
    settle(editor)
    x, z = GRABBED
    start = QPoint(*map(round, session.camera.pixel((x, height_at(session.ground, x, z), z), view.size().toTuple())))
    left = Qt.MouseButton.LeftButton
    QTest.mousePress(view, left, pos=start)
    drawn = []
    shown = []

    def on_drawn() -> None:
        drawn.append(True)

    def on_swapped() -> None:
        if drawn:
            shown.append(time.perf_counter())

    editor.viewport.drawn.connect(on_drawn)
    view.frameSwapped.connect(on_swapped)
    rows = []
    for step in range(1, STEPS + 1):
        at = QPointF(start + QPoint(0, STEP_PX * step))
        event = QMouseEvent(QEvent.Type.MouseMove, at, at, Qt.MouseButton.NoButton, left, Qt.KeyboardModifier(0))
        before = session.island.height
        begun = time.perf_counter()
        begun_thread_s = time.thread_time()
        editor.input.eventFilter(view, event)
        edit_s = time.thread_time() - begun_thread_s
        while session.island.height is before:  # a stroke waits for the base's regions
            assert not session.workers.idle, f"The {tool} tool's step has not changed the ground."
            session.workers.deliver(wait=True)
        drawn.clear()
        shown.clear()
        while not shown:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        rows.append((shown[0] - begun, time.thread_time() - begun_thread_s, edit_s))
    editor.viewport.drawn.disconnect(on_drawn)
    view.frameSwapped.disconnect(on_swapped)
    editor.input.cancel()
    return 1000 * np.array(rows)


@patch("pyrelago.editor.app.tools.ground_draft._LIVE_S", math.inf)  # so that no slow step passes as a mere outline
@patch("pyrelago.editor.app.session.refiner._MAIN_THREAD_LIMIT_S", math.inf)
def main() -> None:
    favour_main_thread()
    prepare_qt()
    application = QApplication([])
    from pyrelago.editor.app.window.main_window import MainWindow

    others = crowded_island()
    kinds = Counter(modifier.kind for modifier in others.island().stack.modifiers)
    print(
        f"A road of {ROAD.length_m:,.0f} m, {others.island().plants.count:,} plants, and these modifiers: {dict(kinds)}"
    )
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    editor = window.editor
    on_top = api.put_modifier(others, ROAD)
    for place, world in (("on top", on_top), ("at the bottom", api.reorder_modifier(on_top, ROAD.name, 0))):
        editor.session.open(Document(world.evaluated(), disposable=True))
        settle(editor)
        editor.session.set_camera(Camera.from_view(VIEW))
        rounds = [[drag(editor, tool) for tool in ("path", "sculpt")] for _ in range(ROUNDS)]
        road_ms, brush_ms = (np.median(np.vstack(column), axis=0) for column in zip(*rounds, strict=True))
        print(f"The road {place}")
        for name, road, brush in zip(FIGURES, road_ms, brush_ms, strict=True):
            print(f"  {name:28}{road:6.1f} ms against the brush's {brush:6.1f} ms, {road / brush:.2f}×")
    island = others.island()
    editor.session.open(Document(others.with_island(island.with_stack(ModifierStack())), disposable=True))
    settle(editor)
    editor.session.set_camera(Camera.from_view(VIEW))
    bare_ms = np.median(np.vstack([drag(editor, "sculpt") for _ in range(ROUNDS)]), axis=0)
    print(
        "The brush with no modifiers:",
        ", ".join(f"{name} {ms:.1f} ms" for name, ms in zip(FIGURES, bare_ms, strict=True)),
    )
    view = editor.viewport.widget
    size_m = editor.toolbox.current.options.size_m
    print(f"Medians of {ROUNDS * STEPS} steps, with a {size_m:.0f} m Sculpt brush, at {view.width()} × {view.height()}")
    window.close()
    application.quit()


if __name__ == "__main__":
    main()
