"""Saving modifiers and their rasters, and the cache of their result."""

import shutil
from functools import cache

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.world import InputError, open_world, save_world
from pyrelago.world.core.progress import no_progress
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.modifiers import result
from pyrelago.world.storage.backup import save_copy
from pyrelago.world.storage.cache import refresh_overviews
from pyrelago.world.storage.save import save_despite_damage, unload_saved_regions
from tests.support import ROOT, edit_json, files_in, replace_in_files, with_plants, world_contents, world_of
from tests.world.modifiers.grounds import afresh, ground_of

HARD = api.Brush(size_m=40, strength=100, falloff=0)
MODIFIERS = "islands/island/modifiers"
RESULT = "cache/island/result"


@cache
def modified():
    """Return a strip of nine regions, with a modifier of each quick kind in the first two."""
    z, x = np.indices((20, 520))
    world = with_plants(world_of(z.shape, 8, height=20 + 3 * np.sin(x / 3) + z / 4), 200, within=(0, 0, 600, 150))
    world = api.put_modifier(world, api.Lake(name="tarn", points=[(600, 40), (700, 40), (650, 120)]))
    world = api.lay_path(world, api.Pathway(name="road", points=[(20, 20), (300, 120)], width_m=16))
    world = api.place_objects(world, [api.Placement(name="barn", prefab="barn", east_m=400, south_m=80)])
    world = api.put_modifier(api.settle_object(world, "barn"), api.SculptLayer(name="con"))
    world = api.sculpt(world, "raise", [(100, 100), (520, 100)], HARD, on="con")
    world = api.paint(
        api.put_modifier(world, api.PaintLayer(name="dust")), "material", "snow", [(90, 50)], HARD, on="dust"
    )
    return api.cut_holes(world, [(200, 30)], HARD)


@pytest.fixture(scope="module")
def _first_save(tmp_path_factory):
    save_world(modified(), folder := tmp_path_factory.mktemp("modified"))
    return folder


@pytest.fixture
def saved(_first_save, tmp_path):
    return shutil.copytree(_first_save, tmp_path / "world")


@pytest.fixture
def evaluations(monkeypatch):
    """A list that gains an entry whenever an island's modifiers are worked out."""
    modified().evaluated()
    calls = []
    plan_stack = result.plan_stack
    monkeypatch.setattr(result, "plan_stack", lambda *args, **named: calls.append(1) or plan_stack(*args, **named))
    return calls


def is_true_to_its_inputs(world):
    return ground_of(world.island()) == ground_of(afresh(world.island()))


def widened(world):
    return api.lay_path(world, world.island().stack.named("road").replace(width_m=40))


def test_a_world_of_format_version_10_opens_whole():
    island = open_world(ROOT / "tests/data/format-10").island()
    stack = island.stack
    assert " ".join(one.kind for one in stack.modifiers) == "stamp erosion river lake path pad sculpt paint holes"
    assert (stack.named("Old Lane").material, stack.named("gullies").enabled) == ("Wet peat", False)
    assert stack.named("barn pad").placement(island.objects).name == "barn"
    assert island.height.value(8, 8) - island.base.height.value(8, 8) == pytest.approx(30, abs=0.5)
    assert (island.height.value(35, 5), island.material.value(35, 15), island.holes.value(35, 25)) == (22, 1, True)
    assert (island.water.read() > island.height.read())[[5, 20], [30, 32]].all()


def test_modifiers_open_as_they_were_saved_with_nothing_worked_out(saved, evaluations):
    world = open_world(saved)
    assert world_contents(world) == world_contents(modified())
    assert ground_of(world.island()) == ground_of(modified().island())
    assert evaluations == []
    assert sorted(path.name for path in (saved / MODIFIERS).glob("con*")) == [
        *("con_.json", "con_.regions.txt", "con_.sculpted.0_0.npy.zst", "con_.sculpted.0_1.npy.zst")
    ]


def test_the_stored_overviews_are_of_the_result(saved):
    layers = open_world(saved).island().layers
    for file in saved.rglob("*.zst"):
        file.unlink()
    for name in ("height", "material", "flammability", "water", "holes"):
        assert np.array_equal(layer_overview(layers[name]), modified().island().layers[name].read()[::2, ::2]), name


def test_a_renamed_material_changes_no_modifiers_file(saved):
    before = files_in(saved / MODIFIERS)
    world = open_world(saved)
    save_world(world.with_material(api.Material(name="mud"), "dirt"), saved)
    assert files_in(saved / MODIFIERS) == before
    assert open_world(saved).island().stack.named("road").material == "mud"


def test_a_missing_raster_is_named_and_is_not_forgotten_by_a_save(saved):
    (saved / MODIFIERS / "con_.sculpted.0_1.npy.zst").unlink()
    save_despite_damage(open_world(saved).with_settings(grow_s=5), saved)
    world = open_world(saved)
    assert ["con_.sculpted.0_1.npy.zst is missing" in str(error) for error in world.find_damaged_files()] == [True]
    with pytest.raises(InputError, match="is missing"):
        world.island().height.read()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda own: edit_json(own / "road.json", kind="canal"), "road.json: its kind is 'canal'"),
        (lambda own: edit_json(own / "road.json", width_m=-1), "road.json: width_m"),
        (lambda own: edit_json(own / "con_.json", kind="paint"), "has no such raster"),
        (lambda own: (own / "dust.json").unlink(), "The modifier 'dust' is gone, but is still used"),
        (lambda own: shutil.rmtree(own.with_name("objects")), "is gone, but is still used by the pad 'barn pad'"),
    ],
)
def test_a_bad_modifier_names_the_cause(saved, damage, cause):
    damage(saved / MODIFIERS)
    with pytest.raises(InputError, match=cause):
        open_world(saved)


def flip_a_byte(file, index):
    data = bytearray(file.read_bytes())
    data[index] ^= 1
    file.write_bytes(data)


SPOILERS = {
    "no cache": lambda folder: shutil.rmtree(folder / "cache"),
    "a file lost": lambda folder: min((folder / RESULT).glob("*.zst")).unlink(),
    "files damaged": lambda folder: [flip_a_byte(file, -9) for file in (folder / RESULT).glob("*.zst")],
    "index damaged": lambda folder: replace_bytes(folder / RESULT / "index", b"[0,1]", b"[0,2]"),
    "modifier edited": lambda folder: edit_json(folder / MODIFIERS / "road.json", width_m=50),
    "modifier removed": lambda folder: (folder / MODIFIERS / "tarn.json").unlink(),
    "object moved": lambda folder: replace_in_files(folder, '"east_m": 400.0', '"east_m": 440.0'),
    "prefab edited": lambda folder: edit_json(
        folder / "prefabs/barn.json", parts=[{"id": "a", "size": [90, 3, 90]}], rooms=[]
    ),
    "palette reordered": lambda folder: edit_json(folder / "materials/dirt.json", order=-1),
    "species reordered": lambda folder: edit_json(folder / "species/granite.json", order=-1),
}


def replace_bytes(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


@pytest.mark.parametrize("case", SPOILERS)
def test_a_cache_that_is_no_good_gives_the_true_ground_and_is_mended(saved, evaluations, case):
    SPOILERS[case](saved)
    assert is_true_to_its_inputs(open_world(saved))
    refresh_overviews(saved, no_progress)
    evaluations.clear()
    world = open_world(saved)
    ground_of(world.island())
    assert evaluations == []
    assert is_true_to_its_inputs(world)


def test_a_cache_may_be_deleted_under_an_open_world(saved):
    world = open_world(saved).evaluated()
    shutil.rmtree(saved / "cache")
    assert ground_of(world.island()) == ground_of(modified().island())


def test_a_save_writes_only_the_results_new_regions_and_frees_them_and_undo_still_has_the_old(saved, evaluations):
    before = {file: file.stat().st_mtime_ns for file in (saved / RESULT).glob("*.zst")}
    old = open_world(saved)
    new = widened(old)
    assert new.island().unsaved_bytes > 0
    save_world(new, saved)
    unload_saved_regions(new, saved)
    assert new.island().unsaved_bytes == 0
    after = {file: file.stat().st_mtime_ns for file in (saved / RESULT).glob("*.zst")}
    assert 0 < len(before.keys() & after.keys()) < len(before)
    assert all(before[file] == after[file] for file in before.keys() & after.keys())
    evaluations.clear()
    assert ground_of(old.island()) == ground_of(modified().island())
    assert ground_of(open_world(saved).island()) == ground_of(new.island())
    assert evaluations == []


def test_a_provisional_result_is_never_stored(saved):
    island = open_world(saved).island()
    world = widened(open_world(saved))
    save_world(world.with_island(world.island().showing(island.layers, island.plants)), saved)
    assert ground_of(open_world(saved).island()) == ground_of(world.island())


def test_a_result_that_was_made_from_a_damaged_file_is_not_stored(saved):
    plants = saved / "islands/island/plants/0_0.npy.zst"
    shutil.rmtree(saved / "cache")
    flip_a_byte(plants, 20)
    refresh_overviews(saved, no_progress)
    flip_a_byte(plants, 20)
    assert ground_of(open_world(saved).island()) == ground_of(modified().island())


def test_an_autosave_and_a_copied_island_keep_their_modifiers_without_the_first_folder(saved, tmp_path):
    source = open_world(saved).evaluated()
    assert save_copy(source, tmp_path / "autosave") == []
    target = api.remove_material(world_of((4, 4)), "dry-grass", "rock")
    save_world(api.add_island(target, source, name="copy"), tmp_path / "other")
    shutil.rmtree(saved)
    assert world_contents(open_world(tmp_path / "autosave")) == world_contents(modified())
    other = open_world(tmp_path / "other")
    copy, original = afresh(other.island("copy")), modified().island()
    assert np.array_equal(copy.height.read(), original.height.read())
    names = (np.array([one.name for one in world.palette]) for world in (other, modified()))
    assert np.array_equal(next(names)[copy.material.read()], next(names)[original.material.read()])
    assert len(list((tmp_path / "other").glob("islands/copy/modifiers/dust.*.zst"))) == 2
