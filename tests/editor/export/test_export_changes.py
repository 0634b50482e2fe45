"""An export works out only what has changed, and gives what a fresh one does."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

from pyrelago import world as api
from pyrelago.editor.export import export_level, steps
from pyrelago.editor.export.common import level_json
from pyrelago.editor.export.common.fire_reach import FireReach
from pyrelago.editor.export.godot import project
from pyrelago.editor.export.stamps import stamp_of
from pyrelago.fire import burn
from pyrelago.fire.solver.core.records import CROWN, EMBER
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.core.region import Region
from tests.ground_files import save_image, stripes
from tests.support import (
    GRASS,
    PINES,
    ROCK,
    files_in,
    scenario_at,
    with_island_copy,
    with_placements,
    with_plants,
    world_of,
)
from tests.textured_art import flat, write_card

RECORD = ".pyrelago-export.json"
BRUSH = api.Brush(size_m=40)
HOME = "island"


def meadow(wind=(4, 90)):
    """Two islands of one by three regions. The fire stays in the first's grass, which is its western 560 m."""
    rows, columns = np.indices((24, 150))
    material = np.where(columns < 70, GRASS, ROCK)
    world = world_of(rows.shape, 8.0, height=12 + 3 * np.sin(columns / 9) + rows / 8, material=material)
    world = with_placements(with_plants(world, 150, species=("oak",)), ("hay", 90, 60), ("fence", 300, 90))
    world = replace(with_island_copy(world, "far", (5000.0, 0.0)), home=HOME)
    return world.with_scenario(scenario_at((40, 80), wind=wind))


def export_with_stages(world, folder, target="godot"):
    stages = set()
    result = export_level(world, folder, target, progress=lambda stage, _: stages.add(stage))
    return {name.removeprefix("level/") for name in (*result.written, *result.removed)}, stages


def identities(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("target", ["godot", "terrain3d", "unreal"])
def test_an_unchanged_saved_world_is_exported_without_reading_a_region_or_touching_a_file(
    tmp_path, monkeypatch, target
):
    world = with_placements(world_of((20, 20)), ("hay", 9, 9)).with_scenario(scenario_at((9, 9), wind=(3, 0)))
    api.save_world(api.lay_path(world, api.Pathway(name="road", points=[(0, 30), (38, 30)])), tmp_path / "world")
    export_level(api.open_world(tmp_path / "world"), tmp_path / "level", target)
    before = identities(tmp_path / "level")
    opened = api.open_world(tmp_path / "world")
    monkeypatch.setattr(Region, "read", lambda _: pytest.fail("a region was read"))
    assert export_level(opened, tmp_path / "level", target).changed == 0
    assert identities(tmp_path / "level") == before


def test_a_stroke_rewrites_its_region_and_solves_only_a_fire_that_reaches_it(tmp_path):
    world = meadow()
    export_level(world, tmp_path)
    world = api.paint(world, "flammability", 0.5, [(900, 90)], BRUSH)  # the fire burns another part of this region
    touched, stages = export_with_stages(world, tmp_path)
    assert touched == {"island/region_0_1.res", "level.res"}
    assert not {"Burning", "Writing far"} & stages

    world = api.paint(world, "flammability", 0.5, [(548, 90)], api.Brush(size_m=16))
    touched, stages = export_with_stages(world, tmp_path)
    assert touched == {"island/region_0_1.res", "island/fire_test/region_0_1.res", "level.res"}


def test_a_hill_out_of_a_fires_reach_changes_it_only_by_bending_its_wind(tmp_path):
    for name, wind in (("calm", (0, 0)), ("windy", (4, 90))):
        world = meadow(wind)
        hilly = api.sculpt(world, "raise", [(900, 90)], api.Brush(size_m=100), metres=30)
        export_level(world, tmp_path / name)
        differs = not np.array_equal(*(burn(one, one.scenarios[0]).arrival for one in (world, hilly)))
        assert ("Burning" in export_with_stages(hilly, tmp_path / name)[1]) == differs == (name == "windy")


@pytest.mark.parametrize("seed", range(3))
def test_no_ground_outside_a_fires_reach_alters_it_though_embers_and_crowns_carry_it_far(seed):
    chance = np.random.default_rng(seed)
    shape = 200, 300
    fuel = np.kron(chance.random((20, 30)) < 0.2, np.ones((10, 10)))
    fuel[80:120, 20:50] = 1
    world = with_plants(world_of(shape, material=np.where(fuel, PINES, ROCK)), 1500, seed, species=("pine",))
    scenario = scenario_at((70, 200), wind=(12, 90), seed=seed)
    solved = burn(world, scenario)
    island = world.island()
    is_outside = np.ones(shape, bool)
    for block in FireReach.of(solved, FireConditions.from_world(world, scenario, island)).blocks:
        is_outside[block.slices] = False
    assert is_outside.mean() > 0.05
    assert {EMBER, CROWN} <= set(solved.events.seeds["kind"])
    dry = island.with_values(material=np.where(is_outside, GRASS, island.material.read()))
    assert np.array_equal(burn(world.with_island(dry), scenario).arrival, solved.arrival)


def random_edits(chance, folder):
    """Return one edit of each sort, as functions of a world."""

    def east():
        return chance.choice([chance.uniform(20, 1170), chance.uniform(480, 620)])

    def at():
        return east(), chance.uniform(30, 150)

    def name():
        return f"thing {chance.randrange(10**6)}"

    def rgb():
        return [chance.randrange(256) for _ in range(3)]

    def scenario(**changes):
        return lambda world: world.with_scenario(world.scenarios[0].replace(**changes))

    def card(world):
        world = api.import_model(world, "prop", write_card(folder / "card.glb", flat(*rgb())))
        return api.place_objects(world, [api.Placement(name="card", prefab="card", east_m=60, south_m=70)])

    def barn(world):
        world = api.place_objects(world, [api.Placement(name="barn", prefab="barn", east_m=east(), south_m=90)])
        return api.settle_object(world, "barn")

    def saved_and_opened(world):
        api.save_world(world, saved := folder / name())
        return api.open_world(saved)

    def lake(world):
        x = east()
        return api.put_modifier(world, api.Lake(name="lake", points=[(x - 20, 40), (x + 20, 40), (x, 120)]))

    def other_island(world):
        far = world.island_with_id("far")
        return world.with_island(far.with_values(height=far.height.read() + 1))

    return [
        lambda world: api.sculpt(world, "raise", [at()], BRUSH, metres=4),
        lambda world: api.paint(world, "material", "dry-grass", [(550, 90), (chance.uniform(600, 900), 90)], BRUSH),
        lambda world: api.paint(world, "material", "forest", [at()], BRUSH),
        lambda world: api.paint(world, "flammability", chance.random(), [at()], BRUSH),
        lambda world: api.paint(world, "wind", 9, [at(), at()], BRUSH),
        lambda world: api.cut_holes(world, [at()], BRUSH),
        lambda world: api.scatter(world, {"oak": 1}, [at()], BRUSH, per_hectare=200),
        lambda world: api.erase_plants(world, [at()], api.Brush(size_m=150)),
        lambda world: api.lay_path(world, api.Pathway(name="road", points=[at(), at()])),
        lambda world: api.move_objects(world, ["hay-1"], east_m=chance.uniform(1, 9)),
        lambda world: api.put_marker(world, api.Marker(name(), "spawn", *at())),
        lambda world: api.edit_species(world, "oak", combustibility=chance.random()),
        lambda world: api.edit_prefab(world, "hay", fuel_s=chance.uniform(20, 90)),
        lambda world: api.import_texture(world, save_image(folder / "t.png", stripes(rgb(), rgb())), material="rock"),
        lambda world: api.rename_island(world, world.island_with_id("far").name, name()),
        lambda world: api.move_island(world, world.island_with_id("far").name, (chance.uniform(4000, 6000), 0)),
        lambda world: replace(
            world, palette=(world.palette[0].replace(spread_m_s=chance.uniform(0.3, 1)), *world.palette[1:])
        ),
        lambda world: world.with_settings(tree_least_m=chance.uniform(1, 20)),
        lambda world: world.with_scenario(scenario_at(at(), name="second")),
        scenario(wind=api.Wind(speed_m_s=chance.uniform(1, 9), bearing_deg=80)),
        scenario(seed=chance.randrange(99)),
        scenario(water=[api.Water(x=300, z=90, radius_m=40)]),
        card,
        card,
        lambda world: api.set_prefab_scene(world, "hay", "res://hay.tscn"),
        barn,
        lake,
        other_island,
        saved_and_opened,
    ]


@pytest.mark.parametrize(("target", "seed", "edits_an_export"), [("godot", 0, 1), ("plain", 1, 7)])
def test_after_any_edit_or_undo_or_lost_file_an_export_gives_what_a_fresh_one_does(
    tmp_path, monkeypatch, target, seed, edits_an_export
):
    monkeypatch.setattr(project, "write_scripts", lambda *_: None)  # always written, and half of the time
    chance = random.Random(seed)
    edits = random_edits(chance, tmp_path)
    chance.shuffle(edits)
    worlds = [meadow()]
    export_level(worlds[0], tmp_path / "kept", target)
    for number, edit in enumerate(edits):
        worlds.append(edit(worlds[-1]))
        if number % edits_an_export:
            continue
        world = chance.choice(worlds) if chance.random() < 0.1 else worlds[-1]
        if chance.random() < 0.15:
            chance.choice(sorted(tmp_path.glob("kept/**/island/*.*"))).unlink()
        export_level(world, tmp_path / "kept", target)
        export_level(world, tmp_path / "fresh", target)
        kept = files_in(tmp_path / "kept")
        fresh = files_in(tmp_path / "fresh")
        assert {name for name in kept | fresh if kept.get(name) != fresh.get(name)} == set(), (number, edit)
        shutil.rmtree(tmp_path / "fresh")


@pytest.mark.parametrize(("target", "index"), [("godot", "level/level.res"), ("plain", "level.json")])
def test_an_old_index_that_is_put_back_is_not_taken_for_the_last_exports(tmp_path, target, index):
    world = world_of((20, 20))
    export_level(world, tmp_path / "kept", target)
    original = (tmp_path / "kept" / index).read_bytes()
    (tmp_path / "kept" / index).write_bytes(b"mine")
    world = api.put_marker(world, api.Marker("start", "spawn", 5, 5))
    assert export_level(world, tmp_path / "kept", target).outdated == (index,)
    (tmp_path / "kept" / index).write_bytes(original)
    for name in ("kept", "fresh"):
        export_level(world, tmp_path / name, target)
    assert files_in(tmp_path / "kept") == files_in(tmp_path / "fresh")


def test_a_skipped_step_keeps_its_warnings_and_all_its_files_and_an_upgrade_runs_it(tmp_path, monkeypatch):
    calls = []

    def write_more(job, exported):
        calls.append(exported)
        (job.staging.path / "more.txt").write_text("more")
        job.staging.warn("Mind the gap.")
        return {}

    monkeypatch.setattr(level_json, "write_water", write_more)
    world = world_of((9, 9))
    assert [export_level(world, tmp_path, "plain").notes for _ in range(2)] == [("Mind the gap.",)] * 2
    assert (len(calls), (tmp_path / "more.txt").exists()) == (1, True)
    assert "more.txt" in json.loads((tmp_path / RECORD).read_bytes())["exports"]["level.json"]["files"]
    monkeypatch.setattr(steps, "code_stamp", lambda: "later")
    export_level(world, tmp_path, "plain")
    assert len(calls) == 2


def test_a_value_that_a_stamp_cannot_see_into_never_counts_as_unchanged():
    unknown = object()
    assert stamp_of(unknown) != stamp_of(unknown)
