"""The window in a hurried person's hands. PYRELAGO_ACTIONS and PYRELAGO_SEED set a longer run, or another."""

import gc
import os
import sys
import threading
import traceback

import numpy as np
import psutil
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from pyrelago import world as api
from pyrelago.editor.app.contributions import Area
from pyrelago.editor.app.standard_commands import tool_command_id
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.features.characters.editors import GuardEditor
from pyrelago.editor.features.game.link_control import PORT_SETTING
from pyrelago.editor.render.gl.metering import count_gl_objects
from pyrelago.streaming.heap import release_free_memory
from pyrelago.world.model.document import Document
from pyrelago.world.modifiers.kinds import AnyModifier
from tests.editor.monkey import Monkey
from tests.mesh_files import write_spike
from tests.support import rough_world, scenario_at, with_island_copy, with_placements, with_plants, world_contents

ACTIONS = int(os.environ.get("PYRELAGO_ACTIONS", 250))
SEED = int(os.environ.get("PYRELAGO_SEED", 0))
LAP = 1000
"""After this many it starts on the first world again, before it has removed all that there is to act on."""
SLACK = {"worlds": 0, "Qt objects": 40, "GL objects": 40, "threads": 1, "files": 3, "Python objects": 40_000}
"""How far each count may rise, however long the run: for overlays' shaders, modules that load late, and the like."""


def hamlet():
    street = [(prefab, 200 + 12 * at, 250) for at, prefab in enumerate(["house", "barn", "powder-keg", "hay", "store"])]
    world = with_plants(
        with_island_copy(with_placements(rough_world(1, (230, 220)), *street), "twin", (900.0, 0.0)), 1500
    )
    world = api.put_zone(world, api.Zone(name="yard", points=[(190, 230), (270, 230), (270, 280)]), island="island")
    route = [(180, 240), (280, 270)]
    people = {"guards": [api.Guard(route=route)], "crowds": [api.Crowd(route=route)]}
    runs = {"rules": [api.Survives(place="yard")], "variation": api.Variation(runs=8, until_s=200)}
    return world.with_scenario(scenario_at((200, 250), wind=(5, 90), **people, **runs)).with_scenario(
        scenario_at((990, 90), name="far")
    )


@pytest.fixture
def paths(tmp_path, monkeypatch):
    """Of every kind that a dialog may want. Whatever the editor writes by default goes beside them."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    api.save_world(world := hamlet(), "world")
    api.save_world(world, "first")
    api.extract_palette(world, "palette.csv")
    Image.fromarray(np.add.outer(range(90), range(90)).astype(np.uint8)).save("ramp.png")
    write_spike(tmp_path / "spike.obj")
    user_settings().setValue(PORT_SETTING, 0)
    return [tmp_path / name for name in ("world", "new", "palette.csv", "ramp.png", "spike.obj", "out.npy")]


def census(designer, world):
    """What is alive once the editor is back on one world, at rest."""
    designer.session.open(Document(world, disposable=True))
    designer.wait()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    release_free_memory()  # or the memory would be mostly what the allocator has kept
    designer.view.makeCurrent()
    process = psutil.Process()
    one_pool = {thread.name for thread in threading.enumerate() if thread.name.startswith("pyrelago_")}
    return {
        "worlds": sum(isinstance(one, api.World) for one in gc.get_objects()),
        "Qt objects": len(designer.window.findChildren(QObject)),
        "GL objects": count_gl_objects(),
        "threads": threading.active_count() - len(one_pool),  # the pool starts its few only as it needs them
        "files": process.num_fds(),
        "Python objects": len(gc.get_objects()),
        "MB": process.memory_info().rss // 2**20,
    }


@pytest.mark.full_drawing
def test_undo_in_mid_solve_and_travel_in_mid_stroke_leave_the_first_fire(start_editor, paths):
    designer = start_editor(paths[0])
    session = designer.session
    first = designer.session.preview.fire.burn.arrival
    designer.press("L")
    with session.workers.paused():
        designer.drag((230, 150), (230, 350))
        assert session.preview.solving
        designer.press("Ctrl+Z")
    designer.scrub(900, 3, 500, 0, 1100, 40)
    designer.wait()
    assert np.array_equal(session.preview.fire.burn.arrival, first)

    twin = session.world.island("twin")
    before = session.world
    designer.drag((230, 150), (230, 350), before_release=lambda: session.travel_to(twin))
    designer.wait()
    assert session.island is twin
    assert session.world.island("twin") is before.island("twin")
    designer.press("Ctrl+Z")
    assert session.world is before


def test_closing_in_mid_export_leaves_the_last_export_as_it_was(start_editor, paths, tmp_path, qtbot, monkeypatch):
    designer = start_editor(paths[0])
    designer.press("Ctrl+E")
    designer.export(tmp_path / "game", "Home")
    designer.wait()
    exported = {path: path.read_bytes() for path in (tmp_path / "game").rglob("*") if path.is_file()}
    designer.press("Ctrl+R", "Ctrl+S")
    designer.wait()
    begun = threading.Event()
    stopped = threading.Event()
    write = StagingFolder.write
    tasks = designer.editor.tasks

    def write_and_wait(*arguments, **options):
        write(*arguments, **options)
        begun.set()
        stopped.wait(60)

    monkeypatch.setattr(StagingFolder, "write", write_and_wait)
    designer.press("Ctrl+Shift+E")
    qtbot.waitUntil(begun.is_set, timeout=60_000)
    tasks.changed.connect(lambda: tasks.busy or stopped.set())
    designer.press("Ctrl+Q")
    designer.answer("Stop it and quit")
    qtbot.waitUntil(designer.window.isHidden)
    assert {path: path.read_bytes() for path in (tmp_path / "game").rglob("*") if path.is_file()} == exported


def test_a_dialog_does_not_outlive_its_cancelled_task(start_editor, paths):
    designer = start_editor(paths[0])
    designer.command("new flat")
    with designer.session.workers.paused():
        designer.fill_in(200)
        designer.press("Esc")
    designer.wait()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert (designer.session.document.folder, designer.window.findChildren(FormDialog)) == (paths[0], [])


def make_what_is_made_late(designer):
    for area in (Area.DRAWER, Area.LEFT, Area.RIGHT):
        for panel in designer.editor.panels.in_area(area):
            designer.editor.panels.show(panel.id)
            designer.wait()
    for tool in designer.editor.toolbox.tools:
        designer.editor.actions[tool_command_id(tool)].trigger()
    for kind in AnyModifier.__origin__.__args__:
        designer.panel("modifier").page_for(kind)
    designer.editor.panels.show("scenario")
    designer.session.extension(GuardEditor).select(0)
    designer.wait()


@pytest.mark.full_drawing
def test_random_actions_raise_nothing_leak_nothing_and_leave_a_world_that_saves(start_editor, paths, monkeypatch):
    designer = start_editor(paths[0])
    faults = []
    first = api.open_world("first")

    def hear(kind, error, trace):
        if isinstance(error, api.InputError):
            designer.window.crash_handler.report(error)
        else:
            faults.append("".join(traceback.format_exception(error)))

    monkeypatch.setattr(sys, "excepthook", hear)
    make_what_is_made_late(designer)
    monkey = Monkey(designer, SEED, paths)
    counts = [census(designer, first)]
    for lap, begun in enumerate(range(0, ACTIONS, LAP)):
        for _ in range(min(LAP, ACTIONS - begun)):
            monkey.act()
        monkey.rest()
        api.save_world(designer.session.world, f"lap-{lap}")
        # The monkey may have stopped the shaping of the ground.
        assert world_contents(api.open_world(f"lap-{lap}")) == world_contents(designer.session.world.evaluated())
        counts.append(census(designer, first))
        print(counts[-1], *dict.fromkeys(faults), flush=True)
    assert not faults, "\n".join(dict.fromkeys(faults))
    most = {name: max(count[name] for count in counts) for name in SLACK}
    assert {name: most[name] for name, more in SLACK.items() if most[name] > counts[0][name] + more} == {}
    assert set(monkey.done) >= {"command", "edit", "poke", "click", "hold", "move", "scrub", "answer"}
    if settled := counts[len(counts) // 2 :][1:]:  # by then every kernel and shader has been compiled
        assert counts[-1]["MB"] <= 1.1 * settled[0]["MB"]
