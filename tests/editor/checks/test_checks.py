"""Rules and validators: what each finds, what its fix does, and what `check` and `risk` say."""

import json
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from pyrelago import world as api
from pyrelago.editor.checks import check_world, reports
from pyrelago.fire import Hazards, assess_risk, burn
from pyrelago.world import Hidden, PoolHolds, Reached, StaysCool, Survives, Variation, Zone, put_zone
from pyrelago.world.edits.zones import with_place_renamed
from tests.commands import pyrelago
from tests.mesh_files import write_shed
from tests.support import ROCK, one_part_prefab, scenario_at, with_island_copy, with_placements, with_plants, world_of

PYRE = one_part_prefab("pyre", (3, 1, 3), fuel_s=300)


def verdicts(world, scenario, *rules, runs=2):
    results = check_world(world.with_scenario(scenario.replace(rules=rules)), runs=runs)
    return [result for result in results if result.kind == "rule"]


def passes(*arguments):
    return [result.passed for result in verdicts(*arguments, runs=1)]


def test_survival_and_arrival_are_judged_by_where_the_front_is():
    """It runs at 0.3 m/s, so it is at the zone's near edge, 30 m off, at 100 s, and half across it at about 134 s."""
    world = put_zone(world_of((60, 60)), Zone(name="yard", points=[(49, 55), (71, 55), (71, 65), (49, 65)]))
    timed = [Reached(place="yard", from_s=from_s, to_s=to_s) for from_s, to_s in ((97, 103), (103, 200), (0, 97))]
    assert passes(world, scenario_at((20, 60)), *timed, Survives(place="yard")) == [True, False, False, False]
    assert passes(world, scenario_at((20, 60), variation=Variation(until_s=97)), Survives(place="yard")) == [True]
    losing = Survives(place="yard", loss_percent=60), Survives(place="yard", loss_percent=40)
    assert passes(world, scenario_at((20, 60), variation=Variation(until_s=137)), *losing) == [True, False]


def test_a_rule_of_arrival_tells_the_earliest_and_latest_of_the_runs_in_which_fire_comes():
    link = one_part_prefab("link", flammability=1, fuel_s=3)
    world = with_placements(world_of((20, 20), material=ROCK), ("link", 10, 10), ("link", 12.5, 10), prefabs=[link])
    runs = (burn(world, scenario_at((10, 10), seed=seed)).objects for seed in range(20))
    times_s = [objects["link-2"] for objects in runs if objects.get("link-2", np.inf) <= 2 * 5.6]
    (result,) = verdicts(world, scenario_at((10, 10)), Reached(place="link-2", to_s=5.6), runs=20)
    assert 1 < len(times_s) < 20
    assert result.message.endswith(f"between {min(times_s):.1f} and {max(times_s):.1f} s.")


def test_a_rule_holds_in_as_many_runs_as_the_risk_map_says_and_needs_its_share_of_them():
    link = one_part_prefab("link", flammability=1, fuel_s=3)
    world = with_placements(world_of((20, 20), material=ROCK), ("link", 10, 10), ("link", 12.5, 10), prefabs=[link])
    spared = round(100 - 100 * assess_risk(world, scenario_at((10, 10))).objects["link-2"].chance)
    rules = (Survives(place="link-2", share_percent=share) for share in (spared, spared + 0.5))
    enough, short = verdicts(world, scenario_at((10, 10)), *rules, runs=100)
    assert (5 < spared < 95, enough.held, enough.passed, short.passed) == (True, spared, True, False)
    assert "link-2" in burn(world, scenario_at((10, 10), seed=short.seed)).objects


def test_heat_and_smoke_are_judged_as_the_probe_finds_them():
    pyres = (("pyre", x, z) for x in (57, 60, 63) for z in (54, 57, 60))
    world = with_placements(world_of((60, 60), material=ROCK), *pyres, prefabs=[PYRE]).with_settings(smoke_every_s=1)
    for name, z in (("near", 63), ("lee", 66), ("far", 20)):
        world = put_zone(world, Zone(name=name, points=[(60, z)], width_m=0.5))
    scenario = scenario_at({"x": 60, "z": 57, "radius_m": 9}, wind=(1, 180))
    hazards = Hazards(world, scenario)
    heat = 100 * max(hazards.heat((60, 62.75, 0.85), time_s) for time_s in range(61))
    assert 5 < heat < 95
    cool = [StaysCool(place="near", heat_percent=heat + change) for change in (3, -3)]
    assert passes(world, scenario, *cool, StaysCool(place="near", heat_percent=heat - 3, for_s=2)) == [
        True,
        False,
        True,
    ]
    thick = "".join("x" if hazards.smoke((60, 66), time_s) >= 0.5 else " " for time_s in range(0, 121, 2))
    spell_s = 2 * max(map(len, thick.split())) - 2
    assert spell_s > 20
    hidden = [Hidden(place="lee", for_s=spell_s + change, by_s=120) for change in (-6, 6)]
    assert passes(world, scenario, *hidden, Hidden(place="far", for_s=1)) == [True, False, False]


def test_the_pool_runs_dry_only_on_a_route_that_passes_more_fires_than_it_has_systems():
    world = with_placements(
        world_of((120, 60), material=ROCK), *(("pyre", 50 + 5 * at, 40) for at in range(5)), prefabs=[PYRE]
    )
    world = put_zone(world, Zone(name="back lane", points=[(10, 200), (110, 200)]))
    scenario = scenario_at({"x": 60, "z": 40, "radius_m": 20}, guards=[api.Guard(route=[(10, 50), (110, 50)])])
    rules = PoolHolds(place="Guard 1"), PoolHolds(place="back lane")
    assert passes(world.with_settings(systems=5), scenario, *rules) == [True, True]
    street, lane = verdicts(world.with_settings(systems=4), scenario, *rules)
    assert (street.passed, lane.passed) == (False, True)
    assert "5 fires want one of the 4 systems" in street.message


def test_a_rule_follows_its_place_to_a_new_name_and_fails_without_it():
    world = put_zone(world_of((20, 20), material=ROCK), zone := Zone(name="old", points=[(9, 9)]))
    world = world.with_scenario(scenario_at((30, 30), rules=[Survives(place="old")]))
    renamed = put_zone(world, zone.replace(name="new"), replacing="old")
    assert renamed.scenarios[0].rules[0].place == "new"
    assert with_place_renamed(world, world.island(), "old", "new").scenarios == world.scenarios
    (lost,) = check_world(world := api.remove_zone(renamed, "new"), skip=["ignition"])
    assert (lost.passed, "'new'" in lost.message) == (False, True)
    assert lost.fix.apply(world).scenarios[0].rules == ()


def test_a_rule_stays_with_its_guard_when_another_is_removed():
    guards = [api.Guard(route=[(x, 9)]) for x in (9, 30)]
    scenario = scenario_at((9, 9), guards=guards, rules=[Survives(place="Guard 1"), Survives(place="Guard 2")])
    gone, kept = check_world(world_of((20, 20)).with_scenario(scenario.without_guards([0])), runs=1)
    assert ("No zone, path, guard" in gone.message, gone.passed) == (True, False)
    assert (kept.subject.split(" survives")[0], kept.place[0]) == ("Guard 1", 30)


def test_a_name_with_two_meanings_fails_its_rule():
    world = put_zone(
        with_placements(world_of((40, 40), material=ROCK), ("hay", 9, 9)), Zone(name="hay-1", points=[(70, 70)])
    )
    (result,) = verdicts(world, scenario_at((9, 9)), Survives(place="hay-1"))
    assert (result.passed, "a zone on island and an object on island" in result.message) == (False, True)


def test_a_path_that_bulges_off_the_island_is_judged():
    way = api.Pathway(name="rim", points=[(10, 60), (100, 118), (118, 118), (118, 20)], material="rock")
    assert passes(api.lay_path(api.flat_world(120), way), scenario_at((60, 20)), StaysCool(place="rim", for_s=5)) == [
        True
    ]


def test_runs_that_are_lit_in_a_zone_follow_its_name_and_must_find_fuel_there():
    world = with_island_copy(world_of((20, 20), material=ROCK), "twin", (500.0, 0.0))
    world = put_zone(world, zone := Zone(name="old", points=[(9, 9)]), island="twin")
    world = world.with_scenario(scenario_at((9, 9), variation=Variation(zone="old", runs=5)))
    results = check_world(put_zone(world, zone.replace(name="new"), island="twin", replacing="old"))
    assert (results[0].subject, results[0].message[:35]) == ("new", "5 of the first 5 runs light nothing")


def test_each_validator_finds_its_fault_and_its_fix_mends_it(tmp_path):
    material = np.zeros((100, 100), int)
    material[:10, :10] = ROCK
    posts = [part.id for part in with_placements(world_of((2, 2))).prefabs["water-tower"].parts if not part.held_by]
    world = with_placements(
        world_of((100, 100), material=material),
        ("hay", 40, 40, {"lift_m": 3}),
        ("house", 80, 40, {"lift_m": -2}),
        ("water-tower", 120, 40, {"missing": posts}),
        ("barn", 40, 120),
        ("cube", 150, 150),
        ("cube", 150, 150, {"lift_m": 1}),
        prefabs=[one_part_prefab("cube")],
    )
    world = api.import_model(world, "building", write_shed(tmp_path / "shed.glb"))
    api.save_world(world.with_scenario(scenario_at((8, 8), (100, 100), (900, 900))), tmp_path / "world")
    next(tmp_path.glob("world/**/shed*.glb")).unlink()
    world = api.open_world(tmp_path / "world")
    results = check_world(world)
    assert sorted((result.kind, result.subject) for result in results) == [
        ("buried", "house-1"),
        ("floating", "hay-1"),
        ("floating", "water-tower-1"),
        ("ignition", "Ignition 1"),
        ("ignition", "Ignition 3"),
        ("mesh", "shed"),
        ("unsupported", "water-tower-1"),
    ]
    for result in results:
        world = result.fix.apply(world)
    assert check_world(world) == []
    assert len(world.scenarios[0].ignitions) == 2


def test_a_damaged_file_and_an_island_over_its_budget_are_found(tmp_path):
    api.save_world(with_plants(world_of((2600, 2600), 0.5)), tmp_path)
    next(tmp_path.glob("islands/*/height/0_0.*")).write_bytes(b"cut")
    world = api.open_world(tmp_path)
    assert [result.kind for result in check_world(world)] == ["file"]
    tight = replace(world, budgets=world.budgets.replace(gpu_gb=0.1))
    assert "GPU budget is 0.1 GB" in check_world(tight, skip=["file"])[0].message


def test_a_name_stays_text_in_the_junit_report():
    name = '</testcase> & "\ufffe"'
    world = put_zone(world_of((20, 20)), Zone(name=name, points=[(9, 9)]))
    report = ElementTree.fromstring(reports.as_junit(verdicts(world, scenario_at((9, 9)), Survives(place=name))))
    assert report.find(".//failure/..").get("name").startswith('</testcase> & "')


def test_the_demos_rules_hold_until_grass_is_painted_over_its_firebreak(demo_folder, tmp_path):
    demo = api.open_world(folder := shutil.copytree(demo_folder, tmp_path / "world"))
    assert pyrelago("check", folder).stdout.endswith("5 of 5 rules hold; no other problems.\n")

    island = demo.island()
    line = island.paths.by_name["firebreak"].centre_line + island.grid.origin
    layered = api.put_modifier(demo, api.PaintLayer(name="overgrowth"))
    painted = api.paint(layered, "material", "dry-grass", line, api.Brush(size_m=40), on="overgrowth")
    api.save_world(painted.without_scenario("forest").without_scenario("town"), folder)
    done = pyrelago("check", folder, "--json", "--junit", tmp_path / "ci/report.xml", "--runs", 10, status=1)
    (problem,) = json.loads(done.stdout)["problems"]
    assert (problem["scenario"], problem["subject"]) == ("grassfire", "homestead survives in 95% of runs")
    assert np.hypot(*(problem["place"] - line.mean(0))) < 40
    (failure,) = ElementTree.parse(tmp_path / "ci/report.xml").iter("failure")
    seed, x, z = re.search(
        r"homestead survives.* seed (\d+) .* at \((\d+), (\d+)\) on Cinder Cay", failure.text
    ).groups()
    assert (int(seed), float(x), float(z)) == pytest.approx((problem["seed"], *problem["place"]), abs=0.5)

    pyrelago("burn", folder, "--vary", "--seed", seed, "--until", 1200, "--arrival", tmp_path / "run.npy")
    arrival_s = np.load(tmp_path / "run.npy")[island.grid.cell_at(*problem["place"])]
    assert arrival_s == pytest.approx(problem["time_s"], abs=0.1)


def test_the_risk_command_writes_the_maps_that_python_gives(tmp_path):
    world = with_placements(world_of((50, 40)), ("hay", 60, 50), ("hay", 4, 4))
    scenario = scenario_at((40, 50), wind=(4, 90))
    api.save_world(world.with_scenario(scenario), folder := tmp_path / "world")
    files = "--out", tmp_path / "chance.npy", "--soonest", tmp_path / "soonest.npy"
    done = pyrelago("risk", folder, "--runs", 20, "--wind-range", "2,90", "--until", 30, "--json", *files)
    risk = assess_risk(
        world, scenario.replace(variation=Variation(runs=20, until_s=30, speed_range_m_s=2, bearing_range_deg=90))
    )
    assert np.array_equal(np.load(tmp_path / "chance.npy"), risk.chance)
    assert np.array_equal(np.load(tmp_path / "soonest.npy"), risk.soonest)
    assert json.loads(done.stdout)["objects"]["hay-2"] == dict.fromkeys(("soonest_s", "typical_s", "seed")) | {
        "chance": 0
    }
    assert "End the name with .npy" in pyrelago("risk", folder, "--out", "map.jpg", status=2).stderr
