"""Saves the manual's pictures of the window: `screenshot.py FOLDER [N44W072.hgt]`. The chase needs that tile."""

import contextlib
import runpy
import sys
import tempfile
from pathlib import Path
from unittest import mock

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sitting import Sitting

from pyrelago.editor.features.characters.editors import GuardEditor
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.problems.navigation import load_worst_run
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY
from pyrelago.editor.features.why.cause_query import CauseQuery
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world import World, demo_world
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.palette import material_index

EXAMPLES = Path(__file__).absolute().parents[1] / "examples"
FIREBREAK = [(1235, 1835), (1222, 1790), (1228, 1740), (1250, 1695), (1285, 1660)]


def example(name: str, *arguments: str) -> World:
    with mock.patch.object(sys, "argv", [name, *arguments]):
        return runpy.run_path(str(EXAMPLES / f"{name}.py"))["world"]


def firebreak(sitting: Sitting) -> None:
    session = sitting.session
    window = sitting.window
    sitting.open(demo_world())
    session.set_camera(
        Camera.from_view(ScenarioView(target=(1330, 45, 1600), distance_m=900, bearing_deg=22, pitch_deg=17))
    )
    session.playhead.seek(1010)
    session.playhead.zoom(1.5)
    session.selection.choose_material(material_index(session.world.palette, "sand"))
    sitting.trigger("tool.material")
    window.editor.toolbox.set_option("size_m", 26)
    QTest.mousePress(sitting.view, Qt.MouseButton.LeftButton, pos=sitting.pixel(*FIREBREAK[0]))
    for place in FIREBREAK:
        QTest.mouseMove(sitting.view, sitting.pixel(*place))
    QTest.mouseRelease(sitting.view, Qt.MouseButton.LeftButton, pos=sitting.pixel(*FIREBREAK[-1]))
    window.editor.panels.show("scenario")
    sitting.save("editor.jpg")
    session.document.undo()


def why_the_barn_burned(sitting: Sitting) -> None:
    session = sitting.session
    session.choose_scenario([scenario.name for scenario in session.world.scenarios].index("town"))
    sitting.trigger("tool.why")
    session.extension(ObjectEditor).select("barn-1")
    session.extension(CauseQuery).ask_about_selection()
    sitting.settle()
    session.playhead.seek(session.extension(CauseQuery).report.steps[-1].time_s + 16)
    sitting.save("town.jpg")


def stealth(sitting: Sitting) -> None:
    session = sitting.session
    sitting.open(example("stealth"))
    sitting.trigger("tool.guard")
    session.extension(GuardEditor).select(0)
    session.view_options.set_marker((219, 212))
    session.playhead.seek(85)
    sitting.look(214, 201, distance_m=62, bearing_deg=340, pitch_deg=24)
    sitting.save("stealth.jpg")


def pool(sitting: Sitting) -> None:
    sitting.open(example("town"))
    sitting.trigger("tool.viewpoint", "view.problems")
    load_worst_run(sitting.session, sitting.session.extension(ProblemChecker).results[0])
    sitting.settle()
    sitting.window.editor.panels.show("costs")
    sitting.save("pool.jpg")


def valley(sitting: Sitting) -> None:
    sitting.open(example("valley"))
    sitting.trigger("tool.path", "view.modifiers")
    sitting.session.selection.select(SelectedModifier("road"))
    sitting.window.editor.panels.show("inspect")
    sitting.session.playhead.seek(240)
    sitting.look(720, 780, distance_m=680, bearing_deg=345, pitch_deg=24)
    sitting.save("terrain.jpg")
    sitting.trigger("view.modifiers")


def chase(sitting: Sitting, tile: Path) -> None:
    sitting.open(example("chase", str(tile)))
    sitting.trigger("tool.risk")
    sitting.session.view_options.show_overlay(RISK_OVERLAY, True)
    sitting.look(150, 630, distance_m=640, bearing_deg=80, pitch_deg=38)
    sitting.save("chase.jpg")


def main(folder: Path, tile: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        sitting = Sitting(folder)
        for pose in (valley, firebreak, why_the_barn_burned, stealth, pool):
            pose(sitting)
        if tile:
            chase(sitting, tile)
        sitting.window.close()


if __name__ == "__main__":
    main(*(Path(given).absolute() for given in sys.argv[1:]))
