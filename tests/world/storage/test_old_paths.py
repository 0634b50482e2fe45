"""Opening the paths of format 9, whose layers held what the paths had done.

`format-9-paths` was made by the last version that wrote that format. A road was laid, sculpted and painted over; a lane
was laid across that spot; and then came more sculpting and paint, a plant on the road and a haystack on it.
`grounds.npz` is the ground that that version gave, as saved and after its own `remove_path`.
"""

import shutil

import numpy as np
import pytest

from pyrelago.world import InputError, bake_modifier, open_world, remove_path, save_world
from pyrelago.world.vegetation.plants import unpack_chunk
from tests.support import ROOT, edit_json, files_in

FIXTURE = ROOT / "tests/data/format-9-paths"
REMOVED = {
    "saved": [],
    "without the lane": ["Cross Lane"],
    "without the lane and the road": ["Cross Lane", "road"],
    "without the track": ["track"],
}


def has_ground(world, state="saved"):
    island = world.island()
    ground = {name: island.layers[name].read() for name in ("height", "material", "flammability")}
    ground["plants"] = np.concatenate(
        [unpack_chunk(key, one.read()) for key, one in sorted(island.plants.chunks.items())]
    )
    with np.load(FIXTURE / "grounds.npz") as expected:
        return all(values.tobytes() == expected[f"{state}/{name}"].tobytes() for name, values in ground.items())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE / "world", tmp_path / "world")


def test_the_ground_is_what_format_9_gave_to_the_bit_with_and_without_each_path(folder):
    opened = open_world(folder)
    save_world(opened, folder)
    assert not (folder / "islands/island/paths").exists()
    for state, names in REMOVED.items():
        for world in (opened, open_world(folder)):
            for name in names:
                world = remove_path(world, name)
            assert has_ground(world, state), state


def test_what_was_done_over_the_paths_is_in_layers_and_the_paths_are_live():
    stack = open_world(FIXTURE / "world").island().stack
    assert [one.name for one in stack.modifiers if one.enabled] == [
        *("road", "Paint over road", "Sculpting over road", "Cross Lane", "track"),
        *("Sculpting over paths", "Paint over paths"),
    ]
    assert stack.named("road").spared == ((470, 97),)


@pytest.mark.parametrize("version", [5, 9])
def test_a_path_with_nothing_over_it_gains_no_layer(version):
    assert [one.kind for one in open_world(ROOT / f"tests/data/format-{version}").island().stack.modifiers] == ["path"]


def test_two_upgrades_give_the_same_files_and_a_rule_follows_its_path(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "other")
    for one in (folder, other):
        save_world(open_world(one), one)
    assert files_in(folder) == files_in(other)
    edit_json(folder / "islands/island/modifiers/road.json", name="High Street")
    assert open_world(folder).scenario("fire").rules[0].place == "High Street"


def test_a_path_of_format_9_that_git_brings_into_an_upgraded_world_is_lifted_too(folder):
    track = {path: path.read_bytes() for path in folder.glob("islands/island/paths/track.*")}
    heights = open_world(folder).island().height.read()
    save_world(bake_modifier(open_world(folder), "track"), folder)
    (folder / "islands/island/paths").mkdir()
    for path, data in track.items():
        path.write_bytes(data)
    assert np.array_equal(open_world(folder).island().height.read(), heights)
    save_world(remove_path(open_world(folder), "track"), folder)
    assert has_ground(open_world(folder), "without the track")


def test_with_a_damaged_record_the_ground_opens_as_it_was_and_is_not_upgraded(folder):
    (folder / "islands/island/paths/road.npy.zst").write_bytes(b"cut")
    before = files_in(folder)
    world = open_world(folder)
    assert has_ground(world)
    assert ["road.npy.zst is damaged" in str(error) for error in world.find_damaged_files()] == [True]
    with pytest.raises(InputError, match=r"cannot be upgraded.*road\.npy\.zst is damaged"):
        save_world(world, folder)
    assert files_in(folder) == before
