"""Moving a whole hamlet and fencing its copy, in few gestures, in the real window."""

import math

import numpy as np
import pytest

from pyrelago.world import import_model, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.features.test_selection import EAST_ARROW, LEVEL_RING, drag_handle
from tests.mesh_files import GltfBuilder, box
from tests.support import scenario_at, with_placements, world_contents, world_of
from tests.world.edits.objects.test_lines import end_posts

HALF_LENGTH_M = 0.57735
HEIGHT_M = 0.55
"""Those of the sample fence, which is long along z."""
VIEW = ScenarioView(target=(240, 55, 190), distance_m=400, bearing_deg=0, pitch_deg=75)
LOTS = [(60 + 13 * (lot % 5), 130 + 13 * (lot // 5)) for lot in range(23)]


@pytest.fixture(params=["own", "sample"])
def fence_file(request, tmp_path):
    if request.param == "sample":
        return request.getfixturevalue("samples") / "kaykit" / "fence_wood_straight.gltf"
    rails = box((-0.05, 0, -HALF_LENGTH_M), (0.05, HEIGHT_M, HALF_LENGTH_M))
    return GltfBuilder().node(rails).write(tmp_path / "fence_wood_straight.glb")


def positions(placements):
    return np.array([complex(one.east_m, one.south_m) for one in placements])


def test_a_hamlet_is_grouped_moved_turned_duplicated_and_fenced_in_13_gestures(start_editor, tmp_path, fence_file):
    rows, columns = np.indices((100, 130))
    hillside = world_of((100, 130), 4, height=20 + 0.8 * rows + 3 * np.sin(columns / 6))
    hamlet = [(("house", "hay", "crates")[lot % 3], *at) for lot, at in enumerate(LOTS)]
    world = import_model(with_placements(hillside, *hamlet, ("hay", 60, 300)), "prop", fence_file)
    save_world(world.with_scenario(scenario_at(view=VIEW)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    session = designer.session
    worlds = [world_contents(session.world)]
    gestures = []

    def gesture(act, *arguments, edits=True):
        act(*arguments)
        designer.wait()
        gestures.append(act)
        if edits:
            worlds.append(world_contents(session.world))
        assert len(session.document.history.done) == len(worlds) - 1

    gesture(designer.press, "V", edits=False)
    gesture(designer.drag, (35, 105), (140, 205), edits=False)
    gesture(designer.press, "Ctrl+G")
    gesture(drag_handle, designer, EAST_ARROW, "200")
    gesture(drag_handle, designer, LEVEL_RING, "40")
    *moved, outsider = session.island.objects.placements
    before = np.array([complex(*at) for at in LOTS])
    expected = before.mean() + 200 + (before - before.mean()) * np.exp(1j * math.radians(40))
    assert positions(moved) == pytest.approx(expected, abs=1e-3)
    assert {(one.turn_deg, one.group) for one in moved} == {(40, moved[0].group)}
    assert (outsider.east_m, outsider.group) == (60, None)

    gesture(designer.press, "Ctrl+D")
    copies = positions(session.island.objects.placements[24:])
    assert copies - copies[0] == pytest.approx(expected - expected[0], abs=1e-3)
    gesture(designer.press, "Shift+J", edits=False)
    gesture(designer.choose_asset, "fence-wood-straight", edits=False)
    ring = [copies.mean() + 62 * 1j**quarter for quarter in range(5)]
    for corner in ring:
        gesture(designer.click, corner.real, corner.imag)
    assert len(gestures) == 13

    posts = end_posts(session.world, (0, -HALF_LENGTH_M), (0, HALF_LENGTH_M), HEIGHT_M)
    assert np.linalg.norm(posts[:, 1] - np.roll(posts[:, 0], -1, axis=0), axis=-1).max() < 0.05
    assert abs(posts[:, 0, 0, ::2] @ (1, 1j) - copies.mean()).min() > abs(copies - copies.mean()).max() + 5
    assert np.ptp(posts[:, 0, 0, 1]) > 20
    for earlier in reversed(worlds[:-1]):
        designer.press("Ctrl+Z")
        assert world_contents(session.world) == earlier
