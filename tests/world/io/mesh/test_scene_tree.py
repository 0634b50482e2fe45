"""What the names and the nesting of a file's nodes mean."""

import gc
import weakref

import pytest

from pyrelago.world.core.progress import CancelledError
from pyrelago.world.io.mesh.reader import read_model
from pyrelago.world.io.mesh.referenced_files import refuse_references
from tests.mesh_files import BOX_FACES, OBJ_CARD, GltfBuilder, box
from tests.world.io.mesh.reading import read_nodes


def scene(tree):
    """Return a file of nested dictionaries of names, whose leaves are a number of triangles, or that and an x."""
    file = GltfBuilder()

    def add(name, below):
        if isinstance(below, dict):
            return file.add("nodes", {"name": name, "children": [add(*child) for child in below.items()]})
        count, x = below if isinstance(below, tuple) else (below, 0)
        file.node(box((x, 0, 0), (x + 1, 1, 1)), BOX_FACES[: 3 * count], name=name)
        return len(file.tree["nodes"]) - 1

    file.add("scenes", {"nodes": [add(*top) for top in tree.items()]})
    return file


def summary(file, warnings=None):
    nodes = read_nodes("a.glb", file, warnings=warnings)
    return [(node.root, node.name, *(len(mesh.corners) for mesh in node.levels)) for node in nodes]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ({"Fir": 1, "Birch": 2}, [("Fir", "Fir", 1), ("Birch", "Birch", 2)]),
        ({"Tree": {"Trunk": 1, "Crown": 2}, "Camera": {}}, [("Tree", "Trunk", 1), ("Tree", "Crown", 2)]),
        (
            {"Sketchfab_model": {"pack.fbx": {"RootNode": {"Fir": {"Trunk": 1}, "Birch": {"Trunk": 2}}}}},
            [("Fir", "Trunk", 1), ("Birch", "Trunk (Birch)", 2)],
        ),
        ({"RootNode": {"Tree": {"Trunk": 1, "Crown": 2}}}, [("Tree", "Trunk", 1), ("Tree", "Crown", 2)]),
        ({"My Pack": {"Fir": (12, 0), "Birch": (12, 5)}}, [("Fir", "Fir", 12), ("Birch", "Birch", 12)]),
        ({"House": {"West": {"Wall": 1}, "East": {"Wall": 2}}}, [("House", "Wall", 3)]),
        ({"Mill": {"": 1, "Sails": {"": 2}}}, [("Mill", "Mill", 1), ("Mill", "Sails", 2)]),
        ({"Rock": 1, "UCX_Rock": 2, "Rock-colonly": {"Cube": 3}}, [("Rock", "Rock", 1)]),
        ({"UCX_Rock": 2}, [("UCX_Rock", "UCX_Rock", 2)]),
        ({"Rock_LOD2": 1, "Rock_LOD0": 9, "Rock_lod1": 5}, [("Rock", "Rock", 9, 5, 1)]),
        ({"Rock": 9, "Rock_LOD1": 5, "Lodge2": 3}, [("Rock", "Rock", 9, 5), ("Lodge2", "Lodge2", 3)]),
        ({"Rock_LOD3": 2}, [("Rock", "Rock", 2)]),
        ({"Rock_LOD0": {"Object_1": 4, "Object_2": 5}, "Rock_LOD1": {"Object_3": 2}}, [("Rock", "Rock", 9, 2)]),
        (
            {"Hut": {"LOD0": {"Wall": 6, "Roof": 4}, "LOD1": {"Wall": 3, "Roof": 2}, "Sign": 1}},
            [("Hut", "Wall", 6, 3), ("Hut", "Roof", 4, 2), ("Hut", "Sign", 1)],
        ),
    ],
)
def test_roots_names_and_levels(tree, expected):
    assert summary(scene(tree)) == expected


@pytest.mark.parametrize(("x", "roots"), [(5, ["Rock", "Rock 2"]), (1, ["Rock"])])
def test_namesakes_are_separate_things_if_they_stand_apart(x, roots):
    file = scene({"Rock": 12, "other": (12, x)})
    file.tree["nodes"][1]["name"] = "Rock"
    assert [root for root, *_ in summary(file)] == roots


def test_a_coarse_level_of_nothing_is_named_and_left_out():
    assert summary(scene({"Oak_LOD0": 9, "Billboard_LOD3": 2}), warnings := []) == [("Oak", "Oak", 9)]
    assert "'Billboard' was left out" in warnings[0]


def test_msft_lod_and_a_hidden_node():
    file = scene({"Oak": 9, "middle": 5, "far": 2, "guide": 1})
    file.tree["nodes"][0]["extensions"] = {"MSFT_lod": {"ids": [1, 2]}}
    file.tree["nodes"][3]["extensions"] = {"KHR_node_visibility": {"visible": False}}
    assert summary(file) == [("Oak", "Oak", 9, 5, 2)]


def test_progress_rises_and_can_stop_the_reading():
    shares = []

    def stop_half_way(stage, share):
        shares.append(share)
        if share >= 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_model("a.glb", scene(dict.fromkeys("abcd", 1)).to_bytes(), refuse_references, print, stop_half_way)
    assert list(dict.fromkeys(shares)) == [0, 0.25, 0.5]


@pytest.mark.parametrize("name", ["a.glb", "a.obj"])
def test_a_model_that_has_been_read_is_freed_at_once(name):
    def read_referenced(name):
        raise ValueError("it is not there")

    data = GltfBuilder().card("a.png").to_bytes() if name == "a.glb" else f"mtllib a.mtl\n{OBJ_CARD}".encode()
    reference = weakref.ref(read_referenced)
    gc.disable()
    try:
        read_model(name, data, read_referenced)
        del read_referenced
        assert reference() is None
    finally:
        gc.enable()
