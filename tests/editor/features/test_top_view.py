"""The orthographic top view, its grid and its rulers, by geometry and by pixels."""

import math
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from pyrelago.editor.features.grid.rulers import RULER_PX, TopViewRulers
from pyrelago.editor.features.minimap.minimap import MinimapCard
from pyrelago.editor.scene.camera import Camera
from pyrelago.world import save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago
from tests.support import GRASS, ROCK, one_part_prefab, scenario_at, with_placements, with_plants, world_of

WEST, NORTH = 1003, -497
"""The island's origin, which no step of the grid divides."""
TOWER = WEST + 114, NORTH + 92
CLIFF_X = WEST + 300
HALF_HEIGHT_M = 20
CLOSE = ScenarioView(
    target=(WEST + 100, 10, NORTH + 100), distance_m=HALF_HEIGHT_M / math.tan(math.pi / 8), orthographic=True
)
SIZE = (800, 600)
ALT = Qt.KeyboardModifier.AltModifier


def save_tower_and_cliff(folder, view, *ignitions):
    """Grass at 10 m, with a tower 8 m wide and 90 m tall. In the east is rock at 400 m, with a row of oaks on it."""
    is_high = np.indices((200, 200))[1] >= 150
    world = world_of(
        (200, 200), origin=(WEST, NORTH), height=np.where(is_high, 400, 10), material=np.where(is_high, ROCK, GRASS)
    )
    world = with_placements(world, ("tower", 114, 92), prefabs=[one_part_prefab("tower", (8, 90, 8))])
    world = with_plants(world, 12, species=["oak"], within=(315, 110, 316, 114))
    save_world(world.with_scenario(scenario_at(*ignitions, view=view)), folder)
    return folder


def box_of(mask):
    """Return the left, top, right and bottom edges of what is set."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def peaks_of(profile, threshold):
    """Return the middle of each run of values that are above a threshold, in pixels from the edge."""
    above = np.flatnonzero(profile > threshold)
    runs = np.split(above, np.flatnonzero(np.diff(above) > 1) + 1)
    return np.array([np.average(run + 0.5, weights=profile[run]) for run in runs])


def test_height_changes_nothing_and_rays_the_projection_and_the_moves_agree():
    camera = Camera.from_view(CLOSE)
    points = np.array([(WEST + 110, height_m, NORTH + 95) for height_m in (0, 10, 58, 3000)], float)
    assert camera.pixels(points, SIZE) == pytest.approx(np.tile((550, 225), (4, 1)))
    start = camera.ray_origin((550, 225), SIZE)
    assert (*start[::2], *camera.ray((550, 225), SIZE)) == pytest.approx((*points[0, ::2], 0, -1, 0))
    assert start[1] > 3000
    x, y, z, w = np.transpose(camera.projection(4 / 3, 1)) @ np.insert(points - camera.eye, 3, 1, axis=1).T
    assert np.column_stack([x / w, y / w]) == pytest.approx(np.tile((0.375, 0.25), (4, 1)))
    assert all(1 > lower > higher > -1 for lower, higher in pairwise(z / w))

    pivot = points[2]
    beside = np.add(pivot, (1, 0, 0))
    zoomed = camera.zoomed(pivot, 0.5)
    assert (*zoomed.pixel(pivot, SIZE), *zoomed.pixel(beside, SIZE)) == pytest.approx((550, 225, 580, 225))
    tilted = camera.orbited(pivot, 0, -1)
    assert not tilted.orthographic
    assert (*tilted.pixel(pivot, SIZE), *tilted.pixel(beside, SIZE)) == pytest.approx((550, 225, 565, 225))
    assert camera.orbited(pivot, 0, 0).orthographic


def test_the_grid_steps_through_one_two_and_five_and_its_squares_stay_readable():
    cameras = [Camera.top_view((0, 0, 0), distance_m) for distance_m in np.geomspace(3, 5000, 300)]
    assert sorted({camera.grid_step_m for camera in cameras}) == [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]
    assert all(12 < camera.pixel((camera.grid_step_m, 0, 0), SIZE)[0] - 400 < 32 for camera in cameras)


def test_render_draws_a_saved_top_view_with_what_is_above_the_eye_and_with_flames_over_their_fuel(tmp_path):
    fire = CLIFF_X - 30, NORTH + 100
    view = CLOSE.replace(target=(CLIFF_X - 10, 10, NORTH + 100), distance_m=2 * CLOSE.distance_m)
    folder = save_tower_and_cliff(tmp_path / "world", view, fire)
    pyrelago("render", folder, tmp_path / "out.png", "--size", "320x240", "--time", 20, "--no-marks")
    red, green, blue = np.asarray(Image.open(tmp_path / "out.png")).astype(float).transpose(2, 0, 1)
    assert not (blue > red + 50).any()  # no sea shows through
    is_grey = abs(red - blue) < 45
    assert not is_grey[200:, :180].any()
    assert is_grey[200:, 193:].all()  # the cliff's top starts 10 m east of the middle, at 3 pixels a metre
    left, top, right, bottom = box_of((green > red + 12) & (green > blue))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((160 + 3 * 25.5, 120 + 3 * 12), abs=6)
    left, top, right, bottom = box_of((red > green + 80)[:, :180])
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((160 - 3 * 20, 120), abs=3)


def test_a_designer_reads_edits_and_moves_about_in_the_top_view(start_editor, tmp_path):
    designer = start_editor(save_tower_and_cliff(tmp_path / "world", CLOSE.replace(orthographic=False, bearing_deg=30)))
    session = designer.session
    view = designer.view
    rulers = designer.editor.component(TopViewRulers)
    assert not rulers.top.isVisible()
    designer.press("V", "1", "Shift+U")
    with_grid = designer.picture()
    middle = np.array([view.width(), view.height()]) / 2
    scale = view.height() / 2 / HALF_HEIGHT_M

    # The tower is taller than the eye is high, and covers its own footprint and no more.
    designer.press("Ctrl+'")
    plain = designer.picture()
    is_tower = abs(plain - plain[view.height() // 2, 300]).max(2) > 12
    is_tower[:, : int(middle[0])] = False  # the legend
    assert box_of(is_tower) == pytest.approx(np.tile(middle, 2) + scale * np.array([10, -12, 18, -4]), abs=1.5)

    # The grid has a line at each metre from the island's origin, and the rulers a tick and a number for it.
    lightening = (with_grid - plain).sum(2)
    for axis, (ruler, origin) in enumerate(((rulers.top, WEST), (rulers.left, NORTH))):
        profile = np.median(lightening, axis)
        metres = (peaks_of(profile, 5)[1:-1] - middle[axis]) / scale
        assert metres == pytest.approx(round(metres[0]) + np.arange(len(metres)), abs=0.5 / scale)
        assert len(metres) >= 2 * HALF_HEIGHT_M - 3
        strong_px = peaks_of(profile, 0.45 * profile.max())
        strong_px = strong_px[(strong_px > RULER_PX + 2) & (strong_px < 2 * middle[axis] - 2)]
        numbers = [(pixel, number) for pixel, number, strong in ruler.scale.grid_lines(axis, 2000) if strong]
        expected = origin + 100 + (strong_px - middle[axis]) / scale
        assert np.interp(strong_px, *np.transpose(numbers)) == pytest.approx(expected)
        assert {(number - origin) % 5 for _, number in numbers} == {0}
        image = ruler.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        greens = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 1].astype(float)
        long_ticks = (greens.T if axis else greens).min(0)
        assert peaks_of(long_ticks, 100)[: len(strong_px)] == pytest.approx(strong_px, abs=1)
    assert rulers.scale_bar.text == "5 m  ·  grid 1 m"
    cards = designer.editor.view_bar, designer.editor.component(MinimapCard), rulers.scale_bar
    assert not any(card.geometry().intersects(one.geometry()) for card in cards for one in (rulers.top, rulers.left))
    assert not cards[0].geometry().intersects(cards[1].geometry())

    # A click picks the tower's roof to its edge, and an arrow of the gizmo moves it onto the grid.
    designer.click(TOWER[0] + 4.4, TOWER[1] - 3)
    assert not session.selection.items
    designer.click(TOWER[0] + 3.6, TOWER[1] - 3)
    assert session.selection.selected.name == "tower-1"
    designer.editor.actions["gizmo.snap"].trigger()
    designer.drag((TOWER[0] + 6, TOWER[1]), (TOWER[0] - 3.3, TOWER[1] + 4))
    tower = session.island.objects.by_name["tower-1"]
    assert (tower.east_m, tower.south_m) == (105, 92)

    # The wheel keeps the point under the mouse, and both other buttons pan by as far as they go.
    place = WEST + 85, NORTH + 110
    at = designer.pixel(*place)
    designer.wheel(at, -4)
    assert (designer.pixel(*place) - at).manhattanLength() <= 2
    assert session.camera.distance_m == pytest.approx(CLOSE.distance_m / 0.84**4)
    for button in (Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton):
        at = designer.pixel(*place)
        designer.drag_on(view, [at, at + QPoint(60, -30)], button)
        assert (designer.pixel(*place) - at - QPoint(60, -30)).manhattanLength() <= 1
    x, _, z = session.camera.eye
    QTest.mousePress(view, Qt.MouseButton.RightButton)
    QTest.keyPress(designer.window.windowHandle(), Qt.Key.Key_W)
    designer.qtbot.waitUntil(lambda: session.camera.eye[2] < z)
    QTest.keyRelease(designer.window.windowHandle(), Qt.Key.Key_W)
    QTest.mouseRelease(view, Qt.MouseButton.RightButton)
    assert (session.camera.eye[0], session.camera.orthographic) == (x, True)

    # Framing stays in it.
    designer.press("F")
    assert session.scene().streaming_from == pytest.approx((WEST + 105, NORTH + 92))
    designer.press("Shift+F")
    corners = session.camera.pixels(np.array([(WEST, 0, NORTH), (WEST + 398, 0, NORTH + 398)]), 2 * middle)
    assert corners.mean(0) == pytest.approx(middle)
    assert 0.7 < np.ptp(corners, axis=0)[1] / view.height() < 0.9
    whole = session.camera

    # A walk comes back to it, an orbit leaves it, and a bookmark and the scenario remember it.
    designer.press("Ctrl+'", "Ctrl+1", "X")
    assert not any((session.camera.orthographic, rulers.top.isVisible(), "grid" in session.scene().overlays))
    designer.press("Shift+U", "X")
    assert (session.camera, rulers.top.isVisible(), "grid" in session.scene().overlays) == (whole, True, True)
    at = designer.pixel(*place)
    designer.drag_on(view, [at, at + QPoint(20, -100)], held=ALT)
    assert (session.camera.orthographic, session.camera.pitch_deg) == (False, pytest.approx(68))
    assert (designer.pixel(*place) - at).manhattanLength() <= 2
    designer.press("Alt+1")
    assert (session.camera.orthographic, *session.camera.eye) == pytest.approx((True, *whole.eye), abs=0.02)
    designer.editor.actions["scenario.view"].trigger()
    assert session.scenario.view.orthographic
    designer.press("Shift+U")
    assert (session.camera.bearing_deg, session.camera.pitch_deg, designer.editor.view_bar.y()) == (30, 35, 10)
