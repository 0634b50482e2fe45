"""Plants, prototypes and overviews, in memory and on disk."""

import json
import shutil
import struct
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pyrelago.world import InputError, open_world, save_world
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.model.overview import layer_overview, plants_overview
from pyrelago.world.scenario.settings import MemoryBudgets
from pyrelago.world.storage.save import save_despite_damage
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, find_landmarks, pack_into_chunks, unpack_chunk
from tests.support import ROCK, ROOT, files_in, rough_world, with_plants, world_contents, world_of


@pytest.fixture
def saved(tmp_path):
    save_world(
        replace(with_plants(rough_world(0, (600, 530)), 900), budgets=MemoryBudgets(gpu_gb=2)), tmp_path / "world"
    )
    return tmp_path / "world"


def with_rock(world):
    island = world.island()
    return world.with_island(island.with_layer(island.material.write(np.full((9, 9), ROCK), 270, 5)))


def test_a_plant_keeps_its_place_to_2_mm_in_a_chunk_that_is_grouped_by_prototype():
    plants = np.array([(130.5, 3.25, 7, 1.0, 1.5), (255.9, 127.9, 2, 6.0, 0.5), (0, 128, 1, 0, 1)], UNPACKED_PLANT)
    chunks = dict(pack_into_chunks(plants))
    assert {key: records["prototype"].tolist() for key, records in chunks.items()} == {(0, 1): [2, 7], (1, 0): [1]}
    back = np.concatenate([unpack_chunk(key, records) for key, records in chunks.items()])[[1, 0, 2]]
    for field, within in (("x", 0.002), ("z", 0.002), ("turn", 0.013), ("scale", 0.008)):
        assert back[field] == pytest.approx(plants[field], abs=within)


def test_the_landmark_of_a_cell_is_its_tallest_tree_and_never_a_bush():
    plants = np.array([(1, 1, 0, 0, 1), (15, 15, 0, 0, 1.2), (17, 1, 0, 0, 0.5), (40, 40, 1, 0, 1)], UNPACKED_PLANT)
    ((key, records),) = pack_into_chunks(plants)
    assert sorted(unpack_chunk(key, records)["x"][find_landmarks(records, (10, 2))]) == [15, 17]


def test_plants_prototypes_and_budgets_open_as_they_were_saved(saved, tmp_path):
    expected = replace(with_plants(rough_world(0, (600, 530)), 900), budgets=MemoryBudgets(gpu_gb=2))
    assert world_contents(open_world(saved)) == world_contents(expected)
    save_world(open_world(saved), tmp_path / "copy")
    assert files_in(tmp_path / "copy") == files_in(saved)


def test_a_prototypes_file_is_gltf_whose_own_bounds_give_its_height(saved):
    data = next(saved.glob("species/oak.*.glb")).read_bytes()
    magic, version, length, json_length = struct.unpack("<4sIII", data[:16])
    gltf = json.loads(data[20 : 20 + json_length])
    assert (magic, version, length) == (b"glTF", 2, len(data))
    (crown,) = next(mesh for mesh in gltf["meshes"] if mesh["name"] == "lod0_leaves")["primitives"]
    top_m = gltf["accessors"][crown["attributes"]["POSITION"]]["max"][1]
    assert top_m == pytest.approx(open_world(saved).prototypes[0].traits.height_m)


def test_a_mesh_is_scaled_to_its_height_and_one_that_is_no_mesh_is_refused():
    box = trimesh.Scene(trimesh.creation.box(bounds=[(-1, 0, -1), (1, 4, 1)])).export(file_type="glb")
    traits = PrototypeTraits(id="box", name="Box", height_m=2)
    (mesh,) = read_prototype_lods(Prototype(traits, AssetFile.from_bytes(box)))
    assert np.ptp(mesh.corners, axis=(0, 1)) == pytest.approx((1, 2, 1))
    with pytest.raises(InputError, match="Box is not a mesh"):
        read_prototype_lods(Prototype(traits, AssetFile.from_bytes(b"glTF, but not really")))


def test_a_stroke_rewrites_its_region_and_that_layers_overview_reading_no_other(saved):
    world = with_rock(open_world(saved))
    expected = world.island().material.read()[::2, ::2]
    other = saved / "islands/island/material/0_0.npy.zst"
    other.write_bytes(b"unread" + other.read_bytes()[6:])
    before = files_in(saved)
    save_world(world, saved)
    written = sorted({name for name, _ in files_in(saved).items() ^ before.items()})
    assert written == ["cache/island/material.overview", "islands/island/material/1_0.npy.zst"]
    assert (layer_overview(open_world(saved).island().material) == expected).all()


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-5])])
def test_a_lost_overview_is_worked_out_again(saved, harm):
    world = open_world(saved)
    island = world.island()
    heights_m = world.prototype_heights_m
    woods = plants_overview(island.plants, heights_m)
    for path in saved.glob("cache/*/*.overview"):
        harm(path)
    assert (layer_overview(island.height) == island.height.read()[::2, ::2]).all()
    assert (plants_overview(island.plants, heights_m) == woods).all()
    assert set(woods["prototype"]) == {0, 1, 2}


def test_undo_reaches_plants_and_meshes_whose_files_a_save_has_removed(saved):
    expected = world_contents(open_world(saved))
    never_read = open_world(saved)
    save_world(world_of((5, 5)), saved)
    assert [name for name in files_in(saved) if "plants" in name or "species" in name] == [
        "islands/island/plants/0_0.npy.zst"
    ]
    assert world_contents(never_read) == expected


def test_saving_leaves_damaged_files_as_they_are_and_keeps_the_work(saved, tmp_path):
    region = next(saved.glob("islands/*/height/0_0.*"))
    mesh = next(saved.glob("species/oak.*.glb"))
    region.write_bytes(b"half a region")
    mesh.write_bytes(b"half a mesh")
    (chunk := next(saved.glob("islands/*/plants/0_0.*"))).unlink()
    world = with_rock(open_world(saved))
    for folder, faults in ((saved, 1), (tmp_path / "elsewhere", 3)):
        assert len(save_despite_damage(world, folder)) == faults
        found = files_in(folder)
        kept = [found.get(path.relative_to(saved).as_posix()) for path in (region, mesh, chunk)]
        assert kept == [b"half a region", b"half a mesh", None]
        assert open_world(folder).island().material.value(270, 5) == ROCK
    with pytest.raises(InputError, match="is damaged"):
        save_world(world, tmp_path / "strict")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda fields: fields["islands"][0]["plants"].update({"99_0": "0" * 16 + " 5"}), "chunk 99_0 lies outside"),
        (lambda fields: fields["islands"][0]["plants"].update({"0_0": "0" * 16 + " 6000000"}), "limit of 5,000,000"),
        (lambda fields: fields["prototypes"][0].update(id="../up"), r"prototypes\[0\].id"),
        (lambda fields: fields["prototypes"].append(fields["prototypes"][0]), "Two prototype ids"),
        (lambda fields: fields.update(home="atlantis"), "home island is 'atlantis'"),
    ],
)
def test_a_bad_manifest_of_an_older_format_names_the_cause(tmp_path, change, cause):
    saved = shutil.copytree(ROOT / "tests/data/format-2", tmp_path / "world")
    fields = json.loads((saved / "world.json").read_text())
    change(fields)
    (saved / "world.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=cause):
        open_world(saved)


def test_a_world_of_format_version_2_opens_whole():
    world = open_world(ROOT / "tests/data/format-2")
    island = world.island()
    (prototype,) = world.prototypes
    assert (island.name, world.budgets.gpu_gb, world.scenario("dusk").view.hour) == ("Home", 2.5, 17.5)
    assert unpack_chunk((0, 1), island.plants.chunks[0, 1].read()).tolist() == [
        (130.5, 3.25, 0, pytest.approx(np.pi), 1.5)
    ]
    assert (prototype.traits.combustibility, len(read_prototype_lods(prototype))) == (0.9, 2)
    assert (layer_overview(island.height)[:, 0] == np.arange(0, 520, 2)).all()


def test_a_save_will_not_trade_another_worlds_whole_files_for_ones_that_it_cannot_read(saved, tmp_path):
    world = with_rock(open_world(saved))
    save_world(rough_world(1, (600, 530)), tmp_path / "theirs")
    shutil.rmtree(saved)
    theirs = world_contents(open_world(shutil.copytree(tmp_path / "theirs", saved)))
    with pytest.raises(InputError, match="has been changed since the world was opened"):
        save_despite_damage(world, saved)
    assert world_contents(open_world(saved)) == theirs


def test_what_could_not_be_read_for_one_save_is_tried_again_by_the_next(saved, tmp_path):
    world = open_world(saved)
    expected = files_in(saved)
    saved.rename(tmp_path / "away")
    assert len(save_despite_damage(world, tmp_path / "copy")) > 20
    (tmp_path / "away").rename(saved)
    assert (save_despite_damage(world, tmp_path / "copy"), files_in(tmp_path / "copy")) == ([], expected)
