"""The commands that film a fire, ask about its smoke, and count its cost."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from pyrelago.world import Guard, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Three rows of 60 fires, with a guard's route beside them."""
    places = [(60 + 1.2 * column, 100 + 1.5 * row) for row in range(3) for column in range(60)]
    pyres = (("pyre", *place) for place in places)
    street = with_placements(
        world_of((100, 100), material=ROCK), *pyres, prefabs=[one_part_prefab("pyre", (1, 4, 1), fuel_s=100)]
    )
    street = replace(street, presentation=street.presentation.replace(fluid_texels=256))
    scenario = scenario_at(
        {"x": 105, "z": 100, "radius_m": 60},
        wind=(2, 180),
        guards=[Guard(route=[(60, 106), (150, 106)])],
        view=ScenarioView(target=(100, 11, 100), distance_m=14, pitch_deg=15),
    )
    folder = tmp_path_factory.mktemp("street") / "world"
    save_world(street.with_scenario(scenario), folder)
    return folder


def test_a_profile_counts_a_walk_past_more_fires_than_the_pool_holds(world):
    arguments = "--scenario", "test", "--time", 5, "--seconds", 1.5, "--size", "160x90", "--json"
    report = json.loads(pyrelago("profile", world, *arguments, fresh=True).stdout)
    assert (report["frames"], report["fires_min"], report["fires_max"]) == (90, 180, 180)
    assert (report["pool_in_use_max"], report["pool_steals"] > 0) == (128, True)
    assert (report["gpu_allocations"], report["leaked_gpu_objects"]) == (0, 0)
    assert report["draws_per_fire"] < 0.4
    assert report["signals_per_s_unthrottled"] == 180 * 60
    assert 0 < report["signals_per_s"] < 180 * 6
    assert {"systems", "lights"} <= set(report["over_budget_on_the_way"])
    assert {"systems", "lights"} <= {overrun["what"] for overrun in report["over_budget"]}


@pytest.mark.parametrize("name", ["a.webp", "a.gif"])
def test_an_animation_has_flames_that_move_in_every_frame(world, tmp_path, name):
    pyrelago("render", world, tmp_path / name, "--time", 30, "--seconds", 0.5, "--fps", 10, "--size", "240x135")
    with Image.open(tmp_path / name) as film:
        frames = np.array([np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)], int)
        assert (frames.shape, film.info["duration"]) == ((5, 135, 240, 3), 100)
    flames = (frames[..., 0] > 220) & (frames[..., 0] > frames[..., 2] + 90)
    assert (flames.mean((1, 2)) > 0.03).all()
    assert ((flames[1:] ^ flames[:-1]).mean((1, 2)) > 0.005).all()


def test_probe_tells_smoke_and_heat_and_the_games_rule_leaves_out_far_smoke(world):
    def probe(*options):
        return json.loads(pyrelago("probe", world, "--at", "100,104", "--time", 60, "--json", *options).stdout)

    found = probe("--to", "160,104")
    afar = probe("--to", "160,104", "--viewpoint", "10,10")
    assert found["detection"] == pytest.approx(1 - 0.7 * found["smoke"])
    assert found["heat"] == afar["heat"] == pytest.approx(1 - 0.5 / 3, abs=0.01)
    assert found["visibility"] < 0.6 < afar["visibility"] == 1
