"""Saving and opening, on real files."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import zstandard

from pyrelago.world import InputError, World, move_objects, open_world, remove_path, save_world
from pyrelago.world.assets.piece_meshes import build_piece_mesh
from pyrelago.world.storage.format.schema import json_schema
from pyrelago.world.storage.save import save_despite_damage
from tests.support import (
    ROCK,
    ROOT,
    files_in,
    replace_in_files,
    rough_world,
    scenario_at,
    species_of_plants,
    world_contents,
    world_of,
)


@pytest.fixture
def saved(tmp_path):
    save_world(rough_world(0).with_scenario(scenario_at((10, 20, 3), wind=(4, 45))), tmp_path / "world")
    return tmp_path / "world"


def with_rock(world):
    island = world.island()
    return world.with_island(island.with_layer(island.material.write(np.full((9, 9), ROCK), 270, 5)))


def test_a_world_opens_as_it_was_saved_whatever_its_names(tmp_path):
    island = replace(rough_world(0).island(), name='../<b>"Île" 島\\')
    world = World((island,), scenarios=(scenario_at((1, 2), name="=1+1 / 火"),))
    save_world(world, tmp_path / "my wörld")
    assert world_contents(open_world(tmp_path / "my wörld")) == world_contents(world)
    assert world_contents(open_world(tmp_path / "my wörld" / "world.json")) == world_contents(world)


def test_a_region_file_is_a_plain_compressed_npy(saved, tmp_path):
    (compressed,) = saved.glob("islands/island/height/1_0.npy.zst")
    (tmp_path / "plain.npy").write_bytes(zstandard.decompress(compressed.read_bytes()))
    assert (np.load(tmp_path / "plain.npy") == rough_world(0).island().height.read()[256:, :256]).all()


def test_a_save_writes_only_what_changed_and_the_same_content_gives_the_same_bytes(saved, tmp_path):
    first = files_in(saved)
    stamps = {path: path.stat().st_mtime_ns for path in saved.rglob("*.*")}
    world = open_world(saved)
    save_world(with_rock(world), saved)
    written = {path for path in saved.rglob("*.*") if stamps.get(path) != path.stat().st_mtime_ns}
    assert sorted((path.parent.name, path.name[:3]) for path in written) == [("material", "1_0")]
    assert len(files_in(saved)) == len(first)
    save_world(world, saved)
    save_world(world, tmp_path / "copy")
    assert files_in(saved) == files_in(tmp_path / "copy") == first


@pytest.mark.parametrize("save", [save_world, save_despite_damage])
def test_values_that_could_not_be_read_back_are_not_saved(saved, save):
    before = files_in(saved)
    world = with_rock(open_world(saved))
    island = world.island()
    with pytest.raises(InputError, match="values in its height that are not numbers"):
        save(world.with_island(island.with_layer(island.height.write(np.full((1, 1), np.nan)))), saved)
    assert files_in(saved) == before


def test_undo_reaches_a_region_whose_file_a_save_has_removed(saved):
    expected = world_contents(open_world(saved))
    never_read = open_world(saved)
    save_world(world_of((5, 5)), saved)
    assert world_contents(never_read) == expected


def test_a_save_restores_a_file_that_went_missing_and_spares_other_files(saved):
    world = open_world(saved)
    held = world.island().load()
    first = files_in(saved)
    for layer in ("height", "material", "plants"):
        (saved / f"islands/island/{layer}/0_0.npy.zst").unlink()
    (saved / "islands/island/height/notes.txt").write_text("mine")
    save_world(world, saved)
    assert files_in(saved) == first | {"islands/island/height/notes.txt": b"mine"}
    assert held


def test_a_save_will_not_land_among_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        save_world(world_of((4, 4)), tmp_path)
    (tmp_path / "world.json").write_text('{"ldtk": 1}')
    with pytest.raises(InputError, match="not a Pyrelago world"):
        save_world(world_of((4, 4)), tmp_path)
    assert set(files_in(tmp_path)) == {"thesis.txt", "world.json"}


def replace_with_outside_link(path):
    outside = shutil.move(path, path.parents[4] / "outside")
    path.symlink_to(outside)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "is damaged"),
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.write_text("version https://git-lfs.example/spec/v1"), "git lfs pull"),
        (lambda path: shutil.copy(max(path.parent.iterdir()), path), "is a copy of .*1_1"),
        (lambda path: path.write_bytes(zstandard.compress(bytes(200_000_000))), "checksum"),
        (lambda path: path.write_bytes(bytes(8) + path.read_bytes()[8:]), "checksum"),
        (replace_with_outside_link, "leads out of the world's folder"),
    ],
)
def test_a_bad_region_file_is_named(saved, damage, cause):
    path = min(saved.glob("islands/island/height/*"))
    damage(path)
    with pytest.raises(InputError, match=cause) as caught:
        open_world(saved).island().height.read()
    assert path.name in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 10', '"format_version": 11', "format version 11.*Upgrade Pyrelago"),
        ('"pyrelago-world"', '"tiled"', "not a Pyrelago world"),
        ('"ignitions": [', '"ignitions": ', "test.json is cut short or is not JSON"),
        ('"rows": 300', '"rows": 9000', "island.json: rows.*8193"),
        ('"rows": 300', '"rows": 100', "region 1_. lies outside"),
        ('"id": "island"', '"id": "../up"', "island.json: its id is '../up'"),
        ('"x": 10.0', '"x": NaN', r"test.json: ignitions\[0\].x"),
        ('"dryness"', '"drynes"', "test.json: drynes"),
        ('"name": "scrub"', '"name": "scrub", "name": "heath"', """key "name" twice.*'scrub' and 'heath'"""),
        ('"rows": 300', '"rows": 300, "columns": 9', 'island.json has the key "columns" twice'),
        ('"order": 2', '"order": "2"', "order is not a number"),
        ('"name": "scrub"', '"name": "rock"', "Two materials"),
    ],
)
def test_a_bad_text_file_names_the_cause(saved, old, new, cause):
    replace_in_files(saved, old, new)
    with pytest.raises(InputError, match=cause):
        open_world(saved)


@pytest.mark.parametrize("name", ["Rock copy.json", "slate.JSON"])
def test_a_misnamed_file_is_not_passed_over_in_silence(saved, name):
    shutil.copy(saved / "materials/rock.json", saved / "materials" / name)
    with pytest.raises(InputError, match=f"{name} is not named after an id"):
        open_world(saved)


def test_a_format_version_in_quotes_is_not_taken_for_an_older_format(saved):
    replace_in_files(saved, '"format_version": 10', '"format_version": "10"')
    with pytest.raises(InputError, match="format_version is not a number"):
        open_world(saved)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_with_other_line_endings_or_from_notepad_open_and_are_not_rewritten(saved, encoding):
    expected = world_contents(open_world(saved))
    for path in saved.rglob("*.json"):
        path.write_text(path.read_text(), encoding, newline="\r\n")
    for path in saved.glob(".git*"):
        path.write_text(path.read_text(), newline="\r\n")
    before = files_in(saved)
    assert world_contents(open_world(saved)) == expected
    save_world(open_world(saved), saved)
    assert files_in(saved) == before


def test_a_file_in_a_code_page_is_refused_and_not_garbled(saved):
    path = saved / "materials/scrub.json"
    path.write_text(path.read_text().replace('"scrub"', '"кусты"'), "cp1251")
    with pytest.raises(InputError, match=r"line \d+ that is not UTF-8"):
        open_world(saved)


def test_a_world_of_format_version_1_opens_whole():
    world = open_world(ROOT / "tests/data/format-1")
    island = world.island("Old île")
    assert (island.grid.shape, island.grid.origin, island.grid.spacing_m) == ((70, 3), (100, -50), 8)
    assert (island.height.read() == np.arange(210).reshape(70, 3)).all()
    assert world.palette[island.material.value(69, 2)].name == "rock"
    assert (island.flammability.value(0, 0), island.wind.value(69, 0).tolist()) == (0.25, [3, -4, 0.5])
    assert world.scenario("old").ignitions[0].time_s == 7


def test_a_world_of_format_version_4_opens_whole():
    world = open_world(ROOT / "tests/data/format-4")
    (guard,) = world.scenario("old").guards
    rules = world.presentation
    assert (guard.route, guard.speed_m_s, guard.detection_m) == (((2, 3), (9.5, 3), (2, 3)), 2.5, 22)
    assert (rules.near_m, rules.systems, rules.smoke_hides, rules.signal_budget) == (12, 96, 0.6, 400)


def test_a_world_of_format_version_5_opens_whole():
    world = open_world(ROOT / "tests/data/format-5")
    (pathway,) = world.island().paths.pathways
    (rule,) = world.growth
    (part,) = world.prefabs["spike"].parts
    assert (pathway.name, pathway.points, pathway.width_m, rule.species, rule.most_slope_deg) == (
        "lane",
        ((0, 20), (38, 20)),
        8,
        "reed-mace",
        40,
    )
    assert build_piece_mesh(part.pieces[0], world.prefabs)[0].corners.max((0, 1)) == pytest.approx((0.1, 2, 0.1))
    lifted = remove_path(world, "lane").island()
    assert (lifted.height.read() == 10 + np.indices((20, 20))[0]).all()
    assert (lifted.material.read().max(), lifted.plants.count, world.island().plants.count) == (0, 2, 1)


def test_a_world_of_format_version_6_opens_whole():
    world = open_world(ROOT / "tests/data/format-6")
    (zone,) = world.island().zones
    scenario = world.scenario("old")
    assert (zone.name, zone.points, zone.route, zone.width_m) == ("lane", ((2, 3), (30, 9.5)), True, 6)
    assert [*map(str, scenario.rules)] == [
        "lane survives, losing at most 10%, in 80% of runs",
        "fire reaches lane between 5 and 50 s in 95% of runs",
        "lane stays below 30% heat for 20 s from 4 s in 95% of runs",
        "smoke hides 60% of lane for 10 s by 99 s in 95% of runs",
        "the pool never runs dry along lane in every run",
    ]
    assert list(scenario.variation.model_dump().values()) == [12, 90, 1.5, 30, "lane", 2]
    assert [(crowd.kind, crowd.count, crowd.route) for crowd in scenario.crowds] == [("deer", 7, ((1, 2), (20, 2)))]


def test_a_world_of_format_version_7_opens_whole():
    world = open_world(ROOT / "tests/data/format-7")
    island = world.island("CON")
    assert (island.id, (island.height.read() == 7).all()) == ("con", True)
    assert (island.georeference.transform, island.georeference.height_scale) == ((2, 0, 500_001, 0, -2, 4_000_001), 0.5)
    assert (world.presentation.blast_s, world.presentation.blast_damage) == (3, 60)


def test_a_world_of_format_version_8_opens_whole():
    world = open_world(ROOT / "tests/data/format-8")
    island = world.island()
    rick = island.objects.by_name["rick"]
    (line,) = island.lines
    start, _ = island.markers
    assert (rick.id, rick.group, rick.pitch_deg, rick.roll_deg) == ("the-rick", "farm/yard", 5, -8)
    assert (rick.scale, rick.stretch, rick.slant) == (1.5, (1, 2, 1), (0.1, 0))
    assert repr(rick.properties) == "{'bales': 3, 'damp': 1.0, 'owner': 'Zoë', 'sold': False}"
    assert (start.kind, start.size_m, start.turn_deg, start.properties) == ("spawn", 2, 45, {"team": 1})
    assert (line.closed, line.corners, line.gaps, line.flipped) == (True, (1,), (2,), True)
    assert island.objects.names_by_line == {"pen": ["pen.1", "pen.2", "pen.3", "pen.4"]}
    assert island.groups == {"farm", "farm/yard", "camp", "far camp"}

    moved = move_objects(world, ["rick", "tent"], east_m=-3)
    tent_of_other_instance = moved.island().objects.by_name["tent-2"]
    assert (moved.scenario("old").ignitions[0].x, tent_of_other_instance.south_m) == (10 - 3, 38 - 3)


def test_a_world_of_format_version_9_opens_whole():
    world = open_world(ROOT / "tests/data/format-9")
    island = world.island()
    (lane,) = island.paths.pathways
    peat = world.palette[island.material.value(5, 5)]
    assert (peat.id, peat.name, peat.burn_s) == ("scrub", "Wet peat", 99)
    assert (lane.name, lane.material, world.growth[0].material) == ("Old Lane", "Wet peat", "Wet peat")
    assert [*species_of_plants(world)] == ["granite"] * 2
    assert remove_path(world, "Old Lane").island().plants.count > 2
    assert island.objects.names_by_line == {"pen": ["pen.1", "pen.2", "pen.3", "pen.4"]}
    assert (world.scenario("old").ignitions[0].x, [*island.instances]) == (10, ["camp", "far camp"])


@pytest.mark.parametrize("version", range(1, 10))
def test_a_world_of_any_format_version_loses_nothing_when_it_is_saved_in_the_newest(tmp_path, version):
    fixture = ROOT / f"tests/data/format-{version}"
    folder = shutil.copytree(fixture, tmp_path / "world")
    never_read = open_world(folder)
    save_world(open_world(folder), folder)
    save_world(open_world(fixture), tmp_path / "copy")
    versions = [json.loads((one / "world.json").read_bytes())["format_version"] for one in (fixture, folder)]
    assert versions == [version, 10]
    assert world_contents(open_world(folder)) == world_contents(open_world(fixture)) == world_contents(never_read)
    assert open_world(folder).island().georeference == open_world(fixture).island().georeference
    assert files_in(folder).keys() ^ files_in(tmp_path / "copy").keys() == ({"upgrade.txt"} if version < 10 else set())


def test_an_upgrade_takes_neither_the_teams_own_files_nor_a_damaged_one_away(tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/format-1", tmp_path / "world")
    (folder / "materials").mkdir()
    for name in ("bark.json", "Old Bark.json"):
        (folder / "materials" / name).write_text("[]")
    before = files_in(folder)
    with pytest.raises(InputError, match=r"would take materials/Old Bark\.json for one of the world's own"):
        save_world(open_world(folder), folder)
    assert files_in(folder) == before
    shutil.rmtree(folder / "materials")
    min(folder.rglob("*.zst")).write_bytes(b"cut")
    before = files_in(folder)
    with pytest.raises(InputError, match="is damaged"):
        save_despite_damage(open_world(folder), folder)
    assert files_in(folder) == before


def test_a_damaged_file_is_mended_by_saving_the_same_content_again(saved):
    before = files_in(saved)
    region = saved / "islands/island/height/0_0.npy.zst"
    region.write_bytes(bytes(8) + region.read_bytes()[8:])
    save_world(rough_world(0).with_scenario(scenario_at((10, 20, 3), wind=(4, 45))), saved)
    assert files_in(saved) == before


def test_the_published_schema_is_that_of_the_records():
    assert json.loads((ROOT / "docs/world.schema.json").read_text(encoding="utf-8")) == json_schema()
