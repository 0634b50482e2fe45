"""Travel, far edits, the streaming panel and damaged files, in the real window."""

import shutil
import threading
import traceback

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from pyrelago.editor.features.islands.world_map import WorldMap
from pyrelago.editor.features.minimap.minimap import MinimapCard
from pyrelago.editor.features.streaming.monitor import StreamingMonitor
from pyrelago.editor.scene.camera import Camera
from pyrelago.streaming.budget import MemoryType
from pyrelago.world import open_world, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.storage.files.stored_file import StoredFile
from tests.support import GRASS, ROCK, scenario_at, with_island_copy, with_plants, world_of

TWIN = (1900, 0)
FAR = (1400, 300)
"""Out of the regions' reach from the opening view."""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    material = np.full((600, 1600), ROCK)
    material[200:400] = GRASS
    world = with_plants(world_of((600, 1600), 1, material=material), 1500, within=(0, 0, 500, 150))
    view = ScenarioView(target=(700, 10, 300), distance_m=900, bearing_deg=90, pitch_deg=35)
    folder = tmp_path_factory.mktemp("isles")
    save_world(with_island_copy(world, "twin", TWIN).with_scenario(scenario_at(view=view)), folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "world")


@pytest.fixture
def designer(start_editor, folder):
    return start_editor(folder)


def travel(designer, name):
    world_map = designer.editor.component(WorldMap)
    designer.press("Ctrl+M")
    designer.wait()
    designer.click_on(
        world_map, world_map.to_pixels().map(QPointF(*designer.session.world.island(name).grid.centre)).toPoint()
    )
    assert designer.editor.viewport_area.loading_screen.isVisible()
    designer.wait()
    assert designer.session.island.name == name


def holders(designer, memory, kind):
    uses = (*designer.session.memory_uses(), *designer.editor.viewport.renderer.memory_uses())
    return {use.island for use in uses if (use.memory, use.kind) == (memory, kind) and use.nbytes}


@pytest.mark.full_drawing
def test_far_paint_survives_travel_undo_reaches_it_and_the_main_thread_reads_no_file(designer, folder, monkeypatch):
    readers = {}
    read = StoredFile.read

    def watched(*arguments):
        readers[threading.current_thread()] = "".join(traceback.format_stack(limit=9))
        return read(*arguments)

    monkeypatch.setattr(StoredFile, "read", watched)
    session = designer.session
    assert session.island.material.regions[0, 2].peek() is None
    designer.press("M")
    designer.choose_material(ROCK)
    designer.drag((FAR[0], 230), (FAR[0], 370))
    designer.wait()
    assert np.ptp(designer.colour_at(*FAR)) < 35 < np.ptp(designer.colour_at(FAR[0] - 150, FAR[1]))
    travel(designer, "twin")
    assert holders(designer, MemoryType.GPU, "terrain") == holders(designer, MemoryType.RAM, "meshes") == {"twin"}
    designer.press("Ctrl+Z")
    assert designer.editor.notices.label.text() == "Undid paint material on island."
    undone = session.world
    designer.press("Ctrl+Y", "Ctrl+S")
    designer.wait()
    travel(designer, "island")
    assert readers
    assert threading.main_thread() not in readers, readers[threading.main_thread()]
    painted = [world.island("island").material.value(FAR[1], FAR[0]) for world in (undone, open_world(folder))]
    assert painted == [GRASS, ROCK]


def test_quick_dabs_on_ground_that_is_not_in_memory_all_land(designer):
    designer.press("M")
    designer.choose_material(ROCK)
    for place in (FAR, (1580, 300)):
        designer.drag(place)
    assert len(designer.session.document.history.done) == 2
    assert designer.value_at("material", *FAR) == designer.value_at("material", 1580, 300) == ROCK
    assert holders(designer, MemoryType.RAM, "unsaved") == {"island"}


@pytest.mark.full_drawing
def test_flying_to_another_island_travels_there_and_keeps_the_camera(designer, qtbot):
    session = designer.session
    session.set_camera(Camera((1580, 150, 300), 90, 0, 300))

    def fly():
        QTest.keyPress(designer.view, Qt.Key.Key_W)
        qtbot.waitUntil(lambda: session.island.name == "twin", timeout=30_000)

    designer.drag_on(designer.view, [QPoint(300, 300)], button=Qt.MouseButton.RightButton, before_release=fly)
    designer.wait()
    assert 1750 < session.camera.eye[0] < 2100
    assert not designer.editor.input.dragging


def test_f_on_a_silhouette_travels_there_even_from_a_low_camera(designer):
    designer.session.set_camera(Camera((1700, 3, 300), 90, -1, 300))
    designer.wait()
    at = designer.session.camera.pixel((1900, 6, 300), (designer.view.width(), designer.view.height()))
    QTest.mouseMove(designer.view, QPointF(*at).toPoint())
    designer.qtbot.waitUntil(lambda: "F travels there" in designer.window.readout.text())
    designer.press("F")
    assert designer.session.island.name == "twin"


@pytest.mark.full_drawing
def test_the_minimap_moves_the_view_and_frozen_streaming_stays_behind(designer):
    session = designer.session
    minimap = designer.editor.component(MinimapCard).minimap
    resident = set(session.scenery.stream.resident().region_states)
    designer.press("F4")
    designer.click_on(minimap, minimap.to_pixels().map(QPointF(1500, 300)).toPoint())
    designer.wait()
    assert session.camera.target[::2] == pytest.approx((1500, 300), abs=12)
    assert set(session.scenery.stream.resident().region_states) == resident
    designer.press("5")
    assert designer.colour_at(1400, 100)[1] < 150
    designer.press("F4")
    assert designer.colour_at(1400, 100)[1] > 150  # tinted green: resident


def test_the_panel_counts_memory_and_warns_of_a_small_budget(designer, qtbot):
    window = designer.window
    designer.press("F3", "T")
    designer.wait()
    qtbot.waitUntil(lambda: window.editor.panels.widget("streaming").plants.text() != "")
    assert window.editor.panels.widget("streaming").status_labels[MemoryType.GPU].text().endswith("fine")
    assert window.editor.panels.widget("streaming_plots").plots["Resident"].values[0].text() == "4 regions"
    terrain = next(
        use for use in window.editor.component(StreamingMonitor).samples[-1].statistics.uses if use.kind == "terrain"
    )
    assert 0 < terrain.nbytes - (21 * 600 * 1600 + 20 * 150 * 400) < 1_000_000
    designer.enter(window.editor.panels.widget("streaming").budgets.boxes["ram_gb"], 0.1)
    assert window.editor.panels.widget("streaming").status_labels[MemoryType.RAM].text().endswith("over budget")
    assert "of the 0.1 GB RAM budget" in window.editor.notices.label.text()


def test_the_time_of_day_changes_the_light_and_is_kept_with_a_view(designer):
    afternoon = designer.colour_at(600, 300)
    designer.press(*["T"] * 12, "Ctrl+Shift+P")
    designer.fill_in("keep this view")
    assert designer.colour_at(600, 300).sum() < afternoon.sum() / 2
    assert designer.session.scenario.view.hour == 22


def test_damaged_files_are_named_and_shown_and_painting_burning_and_saving_go_round_them(start_editor, folder):
    harmed = [next(folder.glob(name)) for name in ("*/island/material/0_1.*", "species/oak.*.glb")]
    for path in harmed:
        path.write_bytes(b"oops")
    designer = start_editor(folder)
    assert harmed[0].name in designer.editor.notices.label.text()
    assert any(np.argsort(designer.colour_at(x, 272)).tolist() == [1, 2, 0] for x in (592, 624))  # magenta checks
    designer.drag((380, 300))
    assert designer.arrival_at(500, 300) < designer.arrival_at(600, 300) == np.inf
    designer.press("M")
    designer.choose_material(ROCK)
    designer.drag((420, 230), (440, 230), (700, 230))
    designer.wait()
    designer.press("Ctrl+S")
    designer.wait()
    assert [path.read_bytes() for path in harmed] == [b"oops"] * 2
    assert open_world(folder).island("island").material.value(230, 425) == ROCK


def test_a_fire_is_solved_round_a_far_damaged_region_and_without_a_missing_chunk(start_editor, folder):
    next(folder.glob("*/island/plants/0_0.*")).unlink()
    next(folder.glob("*/island/height/0_2.*")).write_bytes(b"oops")
    designer = start_editor(folder)
    designer.drag((380, 300))
    assert designer.arrival_at(1000, 300) < designer.arrival_at(1100, 300) == np.inf
    names = "height/0_2.npy.zst is damaged", "plants/0_0.npy.zst is missing"
    assert [sum(name in error for error in designer.session.scenery.errors) for name in names] == [1, 1]
