"""`pyrelago render`, through real GL with no display."""

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.scene.camera import Camera
from pyrelago.world import River, Variation, put_modifier, save_world
from pyrelago.world.assets.prefab import Piece
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago
from tests.support import FOREST, GRASS, one_part_prefab, scenario_at, with_holes, with_placements, world_of

SIZE = (640, 480)
ABOVE = ScenarioView(target=(400, 10, 400), distance_m=1150, pitch_deg=89)
SIDEWAYS = ScenarioView(target=(400, 60, 400), distance_m=700, bearing_deg=30, pitch_deg=12)


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    """Grass with a wood in the north-east and a damp strip in the west. The fire's radius is 0.3 m a second."""
    folder = tmp_path_factory.mktemp("render")
    material = np.full((400, 400), GRASS)
    flammability = np.ones((400, 400))
    material[:80, 320:] = FOREST
    flammability[:, :40] = 0
    world = world_of((400, 400), material=material, flammability=flammability)
    save_world(world.with_scenario(scenario_at((400, 400), view=ABOVE)), folder / "flat")
    save_world(
        world.with_scenario(scenario_at((400, 400), view=ABOVE, variation=Variation(runs=2, until_s=300))),
        folder / "brief",
    )
    z, x = np.indices((1000, 1000))
    hills = world_of((1000, 1000), 1, height=60 + 25 * np.sin(x / 19) * np.cos(z / 23))
    save_world(hills.with_scenario(scenario_at(view=SIDEWAYS)), folder / "hills")

    def draw(*options, world="flat", **environment):
        pyrelago("render", folder / world, folder / "out.png", "--size", "640x480", *options, **environment)
        return np.asarray(Image.open(folder / "out.png")).astype(float)

    return draw


def colour_at(picture, x, z):
    across, down = map(round, Camera.from_view(ABOVE).pixel((x, 10, z), SIZE))
    return picture[down - 1 : down + 2, across - 1 : across + 2].mean((0, 1))


def test_fuel_front_char_and_sea_are_where_they_should_be(draw):
    picture = draw("--time", 700, "--game")  # from this far, with no smoke over it
    red, green, blue = np.transpose([colour_at(picture, *place) for place in ((700, 700), (730, 70), (-100, 400))])
    assert red[0] > green[0] > blue[0] + 40  # grass
    assert green[1] > max(red[1], blue[1]) + 15  # the wood
    assert blue[2] > red[2] + 50  # the sea
    assert colour_at(picture, 400, 470).max() < 75  # char
    front = colour_at(picture, 400 + 207, 400)
    assert front[0] > 240
    assert front[0] > front[2] + 90


def test_overlays_show_their_values_and_a_legend(draw):
    plain = draw()
    flammability = draw("--overlay", "flammability")
    arrival = draw("--overlay", "arrival")
    assert colour_at(flammability, 40, 300).argmax() == 2
    assert colour_at(flammability, 300, 300).argmax() == 0
    assert colour_at(arrival, 400, 440)[1] > colour_at(arrival, 400, 780)[1] + 70
    assert np.ptp(colour_at(arrival, 40, 300)) < 6  # grey: never reached
    material = draw("--overlay", "material")
    wind = draw("--overlay", "wind")
    assert colour_at(material, 730, 70) == pytest.approx(0.935 * np.array([0x3C, 0x74, 0x39]), abs=4)
    assert (np.abs(wind - plain)[100:300, 200:400].max(2) > 40).sum() > 100
    for picture in (flammability, arrival, material, wind):
        assert picture[460:464, 20:230].mean() < 45 < plain[460:464, 20:230].mean()


def test_no_sea_shows_through_the_terrain_where_its_levels_meet(draw):
    land = draw(world="hills")[260:400, 120:520]
    assert not (land[..., 2] > land[..., 0] + 35).any()


def test_the_risk_overlay_tells_ground_that_burns_from_ground_that_does_not(draw):
    risk = draw("--overlay", "risk", world="brief")
    assert abs(colour_at(risk, 400, 430) - colour_at(risk, 400, 700)).max() > 60
    assert colour_at(risk, 400, 700) == pytest.approx(colour_at(risk, 400, 600), abs=12)


def test_water_and_holes_show_near_and_far_and_a_cave_shows_through_its_hole(tmp_path):
    """At this spacing the full detail ends 448 m from the eye."""
    world = world_of((1500, 200), 0.5, height=20)
    for name, south_m in (("near", 650), ("far", 270)):
        world = put_modifier(world, River(name=name, points=[(0, south_m), (99, south_m)], width_m=30))
    holes = np.zeros((1500, 200), bool)
    holes[1360:1440, 20:180] = holes[260:400, 20:180] = True
    cave = one_part_prefab("cave", (12, 1, 12), pieces=[Piece(size=(12, 1, 12), colour="#ff0000")], flammability=0)
    world = with_placements(with_holes(world, holes), ("cave", 70, 695, {"lift_m": -6}), prefabs=[cave])
    view = ScenarioView(target=(50, 20, 590), distance_m=290, pitch_deg=35, hour=12)
    save_world(world.with_scenario(scenario_at(view=view)), tmp_path / "world")
    pyrelago("render", tmp_path / "world", tmp_path / "out.png", "--size", "400x300")
    picture = np.asarray(Image.open(tmp_path / "out.png")).astype(int)
    places = (50, 20, 650), (50, 20, 270), (30, 20, 700), (50, 20, 165), (70, 15, 695), (50, 20, 480)
    across, down = Camera.from_view(view).pixels(np.array(places), (400, 300)).astype(int).T
    near, far, near_hole, far_hole, cave, grass = picture[down, across]
    assert min(near[2] - near[0], far[2] - far[0]) > 30 > grass[2] - grass[0]
    assert max(near_hole.max(), far_hole.max()) < 70
    assert cave[0] > cave[1] + 100
