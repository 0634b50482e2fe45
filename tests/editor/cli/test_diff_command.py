"""`pyrelago diff`, on folders and on the revisions of a real repository."""

import json

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.cli import diffing
from pyrelago.editor.diff import fire_effects, reports
from pyrelago.world import InputError, Marker, Material, Survives, Variation, put_marker, save_world
from pyrelago.world.version_control.diff.compare import compare_worlds
from tests.commands import pyrelago
from tests.git import Team
from tests.support import ROCK, one_part_prefab, scenario_at, with_island_copy, with_placements, world_of


def meadow():
    """Return 4 ha of grass that burns from the west, with hay in the east, and another island with its own fire."""
    hay = one_part_prefab("hay", flammability=1)
    world = with_placements(world_of((100, 100)), ("hay", 150, 100), prefabs=[hay], ground_intensity_m2=10)
    raid = scenario_at((20, 100), name="raid", rules=[Survives(place="hay-1")], variation=Variation(runs=50))
    world = with_island_copy(world, "far", (1000, 0))
    return world.with_scenario(raid).with_scenario(scenario_at((1020, 100), name="elsewhere"))


def with_firebreak(world):
    island = world.island("island")
    return world.with_island(island.with_layer(island.material.write(np.full((100, 10), ROCK), 0, 50)))


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    team = Team(tmp_path_factory.mktemp("team"), meadow())
    team.save(with_firebreak)
    team.commit("firebreak")
    team.save(lambda world: put_marker(world, Marker("start", "spawn", 10, 10), island="far"))
    return team


def test_a_firebreak_is_told_with_what_it_does_to_each_scenario_and_rule(team, tmp_path):
    picture = tmp_path / "changes.png"
    done = pyrelago("diff", "HEAD~", "HEAD", "--world", team.folder, "--runs", 2, "--picture", picture)
    assert done.stdout.splitlines()[:3] == [
        "On island:",
        "  Paint changed from dry-grass to rock over 0.4 ha near 109, 99",
        "Fires:",
    ]
    assert set(done.stdout.splitlines()[3:]) == {
        "  'raid' burns 2 ha and 0 objects (before: 4 ha and 1 object; 2 ha less; 1 object no longer burnt)",
        "    Now holds: hay-1 survives in 95% of runs (held in 2 of 2 runs; before: held in 0 of 2 runs)",
        "  'elsewhere' is not affected",
        f"Wrote {picture}",
    }
    pixels = np.asarray(Image.open(picture), float)
    assert pixels.shape == (720, 1200, 3)
    is_paint = np.abs(pixels - (0xFF, 0x5F, 0xD2)).max(2) < 30
    outline_m = np.flatnonzero(is_paint[200, :720]) * 1.04 * 198 / 720 - 0.02 * 198
    assert (outline_m.min(), outline_m.max()) == pytest.approx((99, 119), abs=1)
    assert is_paint[:120, 720:].any()

    report = json.loads(pyrelago("diff", "HEAD~", team.folder, "--runs", 1, "--json").stdout)
    found = {change["kind"]: change for change in report["changes"]}
    assert found["paint"]["materials"] == [{"before": "dry-grass", "after": "rock", "area_m2": 4000}]
    assert [found["marker"][key] for key in ("action", "island", "place")] == ["added", "far", [1010, 10]]
    raid = next(scenario for scenario in report["scenarios"] if scenario["name"] == "raid")
    assert [raid[when]["burned_area_m2"] for when in ("before", "after")] == [40_000, 20_000]
    assert [raid["rules"][0][when]["passed"] for when in ("before", "after")] == [False, True]


def test_each_way_of_naming_a_version(team, tmp_path, monkeypatch, capsys):
    def kinds(where, *versions):
        monkeypatch.chdir(where)
        diffing.diff(*versions, no_fires=True, as_json=True)
        report = json.loads(capsys.readouterr().out)
        assert report["scenarios"] is None
        return {change["kind"] for change in report["changes"]}

    save_world(meadow(), tmp_path / "first")
    (team.top / "art").mkdir(exist_ok=True)
    assert kinds(team.top / "art", "HEAD") == {"marker"}
    assert kinds(team.folder / "islands", "main~", "main") == {"paint"}
    assert kinds(team.top / "art", "HEAD~:level") == kinds(team.top / "art", "HEAD~:../level") == {"paint", "marker"}
    assert kinds(team.top, "level", "main@{0}:level") == {"marker"}
    assert kinds(team.folder, str(tmp_path / "first")) == {"paint", "marker"}
    assert kinds(tmp_path, "first", "first/world.json") == set()
    with pytest.raises(InputError, match=r"levle is no world's folder.*no revision called 'levle'"):
        kinds(team.top, "levle", "level")
    with pytest.raises(InputError, match="There is no world here"):
        kinds(tmp_path, "HEAD")

    other = Team(tmp_path / "other", meadow())
    save_world(meadow(), other.top / "second")
    other.commit()
    with pytest.raises(InputError, match=r"the worlds level, second\. Name the world's folder with --world"):
        kinds(other.top, "HEAD")


def test_only_a_scenario_that_a_change_can_reach_is_solved(monkeypatch):
    old = meadow()
    raid = old.scenario("raid")

    def affected(new):
        effects = fire_effects.scenario_effects(old, new, compare_worlds(old, new), runs=1)
        return {effect.name: effect for effect in effects if effect.affected}

    tuned = affected(old.with_scenario(raid.replace(rules=[Survives(place="hay-1", share_percent=50)])))
    assert [reports.rule_text(*verdicts)[:34] for verdicts in tuned["raid"].rules] == [
        "Still fails: hay-1 survives in 50%"
    ]
    adrift = affected(old.with_scenario(scenario_at((-500, 0), name="adrift")))
    assert reports.effect_text(adrift["adrift"]).startswith("'adrift' is new, and cannot be burnt: The ignition at")
    assert affected(old.with_material(old.palette[0].replace(spread_m_s=0))).keys() == {"raid", "elsewhere"}

    monkeypatch.delattr(fire_effects, "burn")
    harmless = old.with_material(Material(name="moss")).with_settings(gpu_gb=2)
    assert affected(harmless.with_scenario(raid.replace(name="siege"), "raid")) == {}


def test_the_picture_has_a_map_for_each_changed_island_up_to_its_limit(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("pyrelago.editor.diff.picture.MAX_MAPS", 2)
    old = world_of((20, 20))
    new = with_island_copy(with_island_copy(old, "east", (500, 0)), "south", (0, 500))
    save_world(old, tmp_path / "old")
    save_world(put_marker(new, Marker("start", "spawn", 1, 1), island="island"), tmp_path / "new")
    for versions, height in ((("old", "new"), 1442), (("new", "old"), 1442), (("old", "old"), 720)):
        diffing.diff(*(str(tmp_path / name) for name in versions), picture=tmp_path / "maps.png")
        assert np.asarray(Image.open(tmp_path / "maps.png")).shape[0] == height
        assert ("3 islands have changed, and the picture has the first 2" in capsys.readouterr().err) == (height > 720)
