"""Nothing that is done to a world loses a file of the team's own in its art folder, or one that a model needs."""

import json

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.world import InputError, import_model, import_models, import_texture, open_world, save_world
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.reuse import clipboard_text
from pyrelago.world.edits.objects.reuse.clipping import copy_items
from pyrelago.world.exchange.art_swap import ArtSwap
from pyrelago.world.io.array_cache import ArrayCache
from pyrelago.world.version_control.diff.compare import compare_worlds
from pyrelago.world.version_control.git.revisions import open_revision
from tests.git import Team
from tests.world.exchange.test_sources import BLUE, FLAT, RED, art_of, look, saved, write_sign
from tests.world.exchange.test_textures import named
from tests.world.version_control.levels import settle, taking


def write_kit(folder, atlas=RED):
    """Write a sign and its atlas, and return the sign's path."""
    sign = write_sign(folder / "inn.glb")
    (folder / "atlas.png").write_bytes(atlas)
    return sign


def placed(world):
    return api.place_objects(world, [api.Placement(name="inn-1", prefab="inn", east_m=50, south_m=50)])


@pytest.fixture
def folder(tmp_path):
    save_world(FLAT, tmp_path / "world")
    return tmp_path / "world"


def test_a_model_that_is_imported_from_where_it_lies_is_never_deleted_or_replaced(folder, tmp_path):
    write_kit(folder / "art/houses")
    own = art_of(folder)
    world = saved(import_models(open_world(folder), "prop", [folder / "art/houses"]), folder)
    assert art_of(folder) == own
    world = saved(import_model(world, "prop", write_kit(tmp_path / "houses", BLUE)), folder)
    assert look(world, "inn") == (2, (0, 0, 1))
    save_world(api.remove_prefab(world, "inn"), folder)
    assert art_of(folder) == own


def test_a_texture_that_is_imported_from_where_it_lies_is_never_deleted_or_replaced(folder, tmp_path):
    (folder / "art/ground").mkdir(parents=True)
    (folder / "art/ground/slate.png").write_bytes(RED)
    (tmp_path / "slate.png").write_bytes(BLUE)
    for image in folder / "art/ground/slate.png", tmp_path / "slate.png":
        save_world(import_texture(open_world(folder), image, material="rock"), folder)
    save_world(api.remove_texture(open_world(folder), "rock"), folder)
    assert art_of(folder) == {"ground/slate.png": RED}


def test_a_world_that_has_never_seen_the_teams_file_is_not_saved_over_it(folder, tmp_path):
    write_kit(folder / "art/houses")
    own = art_of(folder)
    with pytest.raises(InputError, match=r"the team's own .*atlas\.png"):
        save_world(import_model(FLAT, "prop", write_kit(tmp_path / "houses", BLUE)), folder, overwrite=True)
    assert art_of(folder) == own


@pytest.mark.parametrize(("name", "kit"), [("Aux", "aux-v2"), ("houses", "houses-2")])
def test_a_kit_gets_a_folder_that_windows_can_hold_beside_the_teams(folder, tmp_path, name, kit):
    write_sign(folder / "art/Houses/other.glb")
    world = saved(import_model(open_world(folder), "prop", write_kit(tmp_path / name)), folder)
    assert (world.prefabs["inn"].source.kit, look(world, "inn")) == (kit, (2, (1, 0, 0)))


def test_images_that_differ_only_in_letter_case_stay_apart(folder, tmp_path):
    for name, image in ("Paint", RED), ("paint", BLUE):
        write_sign(tmp_path / f"kit/{len(list(tmp_path.glob('kit/*.glb')))}.glb", texture=f"{name}.png")
        (tmp_path / f"kit/{name}.png").write_bytes(image)
    if (tmp_path / "kit/Paint.png").read_bytes() != RED:
        pytest.skip("This file system ignores letter case")
    save_world(import_models(open_world(folder), "prop", [tmp_path / "kit"]), folder)
    write_sign(folder / "art/kit/0.glb", 3, "Paint.png")
    write_sign(folder / "art/kit/1.glb", 3, "paint.png")
    assert [look(open_world(folder), id) for id in "01"] == [(3, (1, 0, 0)), (3, (0, 0, 1))]


def test_an_accent_is_found_however_it_is_spelt(tmp_path):
    (tmp_path / "caf\u00e9.png").write_bytes(RED)
    warnings = []
    world = import_model(FLAT, "prop", write_sign(tmp_path / "inn.glb", texture="cafe\u0301.png"), warn=warnings.append)
    assert (look(world, "inn"), warnings) == ((2, (1, 0, 0)), [])


def test_a_world_opens_and_saves_beside_a_link_called_art(folder, tmp_path):
    write_kit(tmp_path / "shared")
    (folder / "art").symlink_to(tmp_path / "shared")
    assert saved(open_world(folder), folder).art == {}


def test_a_missing_texture_is_recorded_without_the_artists_folders(folder, tmp_path):
    sign = write_sign(tmp_path / "inn.glb", texture=f"{tmp_path.as_posix()}/lost/paint.png")
    save_world(import_model(open_world(folder), "prop", sign), folder)
    assert json.loads((folder / "prefabs/inn.json").read_bytes())["source"]["missing"] == ["paint.png"]


def test_the_clipboard_brings_only_models_and_images(tmp_path):
    world = placed(import_model(FLAT, "prop", write_kit(tmp_path / "kit")))
    clipping = copy_items(world, ItemSet.named(world.island(), ["inn-1"]))
    fields = json.loads(clipboard_text.encode_clipping(clipping, world.prefabs).replace("atlas.png", "atlas.blend"))
    fields["checksum"] = clipboard_text._checksum(fields["contents"])
    with pytest.raises(InputError, match=r"atlas\.blend', which is no model or image"):
        clipboard_text.decode_clipping(json.dumps(fields))


def test_a_model_that_a_merge_brings_back_comes_with_its_files(tmp_path):
    team = Team(tmp_path / "team", import_model(FLAT, "prop", write_kit(tmp_path / "kit")))
    team.diverge(lambda world: api.remove_prefab(world, "inn"), placed)
    assert team.merge()
    settle(team, taking("mine"))
    assert look(open_world(team.folder), "inn") == (2, (1, 0, 0))


def test_a_stopped_merge_brings_back_a_models_files_and_keeps_art_that_git_ignores(tmp_path):
    def raised(world, x):
        return api.sculpt(world, "raise", [(x, 20)], api.Brush(size_m=8))

    team = Team(tmp_path / "team", import_model(FLAT, "prop", write_kit(tmp_path / "kit")))
    team.diverge(lambda world: raised(api.remove_prefab(world, "inn"), 20), lambda world: raised(placed(world), 80))
    sketch = write_sign(team.folder / "art/sketches/inn.glb")
    (sketch.parent / ".gitignore").write_text("*")
    assert not team.merge()
    settle(team, taking("mine"))
    assert (look(open_world(team.folder), "inn"), sketch.exists()) == ((2, (1, 0, 0)), True)


def test_a_materials_colour_follows_its_image_in_an_open_world_and_in_a_commit(tmp_path):
    (tmp_path / "slate.png").write_bytes(RED)
    team = Team(tmp_path / "team", import_texture(FLAT, tmp_path / "slate.png", material="rock"))
    world = open_world(team.folder)
    (team.folder / "art/ground/slate.png").write_bytes(BLUE)
    swap = ArtSwap.find(world, world.provenance.stamp(team.folder), team.folder)
    assert named(swap.apply(world)).colour == "#0000ff"
    team.commit()
    assert not list(compare_worlds(open_revision(team.folder, "HEAD"), open_world(team.folder)))


def test_the_cache_of_what_is_derived_keeps_to_its_size(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache = ArrayCache("test", version=1, max_bytes=50_000)
    for number in range(100):
        cache.store(str(number), {"values": np.full(100, number)})
    assert 40_000 < sum(path.stat().st_size for path in tmp_path.glob("pyrelago/test/*")) <= 50_000
    assert (cache.load("0"), cache.load("99")["values"][0]) == (None, 99)
