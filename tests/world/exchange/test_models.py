"""A designer's meshes, as plants, props and buildings."""

import numpy as np
import pytest
import trimesh

from pyrelago.fire import burn
from pyrelago.world import (
    InputError,
    Placement,
    edit_prefab,
    flat_world,
    import_model,
    open_world,
    place_objects,
    remove_prefab,
    save_world,
    scatter,
)
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh
from pyrelago.world.io.mesh.texture_baking import triangle_areas
from tests.mesh_files import (
    BOX_FACES,
    CARD,
    CARD_FACES,
    GltfBuilder,
    box,
    coloured_material,
    png,
    write_shed,
    write_spike,
)
from tests.support import plants_of, scenario_at, world_contents

QUARTERS = np.kron([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 0)]], np.ones((8, 8, 1)))
"""Red and green, over blue and a hole."""
OBJ_CARD = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl My Leaf\nf 1/1 2/2 3/3 4/4\n"


def import_plant(path, **options):
    warnings = []
    world = import_model(flat_world(50), "plant", path, warn=warnings.append, **options)
    return *read_prototype_lods(world.prototypes[0]), " ".join(warnings)


def bounds(mesh):
    return np.array([mesh.corners.min((0, 1)), mesh.corners.max((0, 1))])


def volume(mesh):
    return np.linalg.det(mesh.corners.astype(float)).sum() / 6


def area_and_centre(mesh, colour):
    """Return the area, and the centre's x and y, of the triangles that face south and have this colour."""
    chosen = mesh.corners[(abs(mesh.colours.mean(1) - colour).max(1) < 0.1) & (mesh.normals[:, 2] > 0)]
    return triangle_areas(chosen).sum(), *np.average(chosen.mean(1) - bounds(mesh)[0], 0, triangle_areas(chosen))[:2]


@pytest.mark.parametrize("name", ["spike.glb", "spike.gltf"])
def test_a_plant_stands_up_under_its_nodes_transforms(tmp_path, name):
    fine, _, warnings = import_plant(write_spike(tmp_path / name))
    assert bounds(fine) == pytest.approx(np.array([(-0.1, 0, -0.1), (0.1, 2, 0.1)]), abs=1e-5)
    assert (volume(fine), warnings) == (pytest.approx(0.08, rel=1e-4), "")
    assert fine.colours[0, 0] == pytest.approx((0.1, 0.5, 0.1), abs=0.003)
    assert fine.leafy.all()


def test_a_mirrored_node_keeps_its_outside_out_and_hulls_and_coarser_copies_are_left_out(tmp_path):
    file = GltfBuilder().node(box((0, 0, 0), (1, 2, 3)), scale=[-1, 1, 1], name="Rock_LOD0")
    file.node(box((0, 0, 0), (9, 9, 9)), name="UCX_Rock").node(box((0, 0, 0), (9, 9, 9)), name="Rock_LOD1")
    file.node(box((0, 0, 0), (9, 9, 9)), name="Object_3").add("nodes", {"name": "Rock_LOD2", "children": [3]})
    assert volume(import_plant(file.write(tmp_path / "a.glb"))[0]) == pytest.approx(6)


def test_a_leaning_tree_stands_on_its_trunk_at_the_height_asked_for(tmp_path):
    file = GltfBuilder().node(box((4, 4, 1), (5, 5, 5))).node(box((4, 4, 5), (12, 5, 6)))
    fine, _, _ = import_plant(file.write(tmp_path / "a.glb"), z_up=True, height_m=10)
    assert bounds(fine) == pytest.approx(np.array([(-1, 0, -1), (15, 10, 1)]))
    assert volume(fine) > 0


def test_strips_fans_strides_sparse_values_and_normalised_colours(tmp_path):
    file = (
        GltfBuilder()
        .node(CARD[[0, 1, 3, 2]], None, mode=5)
        .node(CARD + np.float32(0), None, mode=6, translation=[2, 0, 0])
    )
    file.node(
        CARD,
        np.array([0, 1, 2], np.uint8),
        attributes={"COLOR_0": file.accessor(np.full((4, 4), 13107, np.uint16), normalized=True)},
    )
    last = file.tree["accessors"][file.tree["meshes"][2]["primitives"][0]["attributes"]["POSITION"]]
    last["bufferView"] = file.view(np.c_[CARD, CARD].tobytes(), byteStride=24)
    changed = {
        "indices": {"bufferView": file.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([1, 5, 0]).tobytes())},
    }
    last["sparse"] = {"count": 1, **changed}
    fine, _, _ = import_plant(file.write(tmp_path / "a.glb"))
    assert (triangle_areas(fine.corners).sum(), fine.normals[:, 2].min()) == (4 + 4 + 5, 1)
    assert area_and_centre(fine, (0.2, 0.2, 0.2))[0] == 5


@pytest.mark.parametrize("kind", ["glb", "gltf", "obj"])
def test_a_texture_becomes_colours_in_the_right_places_and_its_holes_are_cut(tmp_path, kind):
    (tmp_path / "Textures").mkdir()
    (tmp_path / "Textures/My Leaf.PNG").write_bytes(png(QUARTERS))
    if kind == "obj":
        (tmp_path / "a b.mtl").write_text("newmtl My Leaf\nKd 0 0 0\nmap_Kd -s 1 1 1 C:\\Users\\art\\my leaf.png\n")
        (path := tmp_path / "a.obj").write_text("mtllib a b.mtl\n" + OBJ_CARD, "utf-8-sig", newline="\r\n")
    else:
        file = GltfBuilder().card(
            QUARTERS if kind == "glb" else "textures/My%20Leaf.png", alphaMode="MASK", doubleSided=True
        )
        path = file.write(tmp_path / f"a.{kind}")
    fine, coarse, warnings = import_plant(path)
    assert not warnings
    for colour, middle in (((1, 0, 0), (0.5, 1.5)), ((0, 1, 0), (1.5, 1.5)), ((0, 0, 1), (0.5, 0.5))):
        assert area_and_centre(fine, colour) == pytest.approx((1, *middle), abs=0.05)
    assert triangle_areas(fine.corners).sum() == pytest.approx(2 * 3, rel=0.03)
    assert len(coarse.corners) <= 300


def test_a_large_opaque_texture_keeps_its_colour_whatever_its_alpha_holds(tmp_path):
    texels = np.broadcast_to(np.uint8([255, 0, 0, 0]), (8, 2048, 4))
    (tmp_path / "a.png").write_bytes(png(texels + np.uint8([0, 0, 0, 40])))
    (tmp_path / "a.mtl").write_text("newmtl My Leaf\nmap_Kd a.png\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\n" + OBJ_CARD)
    for path in (GltfBuilder().card(texels).write(tmp_path / "a.glb"), tmp_path / "a.obj"):
        assert area_and_centre(import_plant(path)[0], (1, 0, 0))[0] == 4


def test_a_flat_floor_tile_is_a_part(tmp_path):
    prefabs = import_model(
        flat_world(10), "building", GltfBuilder().node(CARD[:, [0, 2, 1]], CARD_FACES).write(tmp_path / "tile.glb")
    ).prefabs
    (part,) = prefabs["tile"].parts
    assert (part.size, triangle_areas(build_piece_mesh(part.pieces[0], prefabs)[0].corners).sum()) == ((2, 0.05, 2), 4)


def test_a_crown_of_many_sparse_cards_keeps_its_cover(tmp_path):
    texels = np.full((64, 64, 4), (40, 160, 40, 255)) * (np.random.default_rng(0).random((64, 64, 1)) < 0.15)
    file = GltfBuilder().card(texels, alphaMode="MASK")
    file.tree["nodes"] = [{"mesh": 0, "translation": [0, 0, index / 100]} for index in range(400)]
    assert triangle_areas(import_plant(file.write(tmp_path / "a.glb"))[0].corners).sum() == pytest.approx(
        400 * 4 * 0.15, rel=0.4
    )


def test_a_textures_transform_chooses_its_part(tmp_path):
    change = {"extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [0.5, 0.5]}}}
    fine, _, _ = import_plant(GltfBuilder().card(QUARTERS, change).write(tmp_path / "a.glb"))
    assert area_and_centre(fine, (0, 1, 0))[0] == 4


def test_obj_with_relative_indices_decimal_commas_and_a_concave_face(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl stone\nKd 1,0 0,5 0,5\n")
    ell = (
        "".join(f"v {x} {y} 0,0\n" for x, y in ((2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)))
        + "f -6 -5 -4 -3 -2 -1 # an L\n"
    )
    (tmp_path / "a.obj").write_text(
        f"mtllib a.mtl\no first\nusemtl stone\n{ell}o second\nv 0 3 0\nv 1 3 0\nv 0 4 0\nf -3//1 -2//1 \\\n -1//1\n"
    )
    fine, _, _ = import_plant(tmp_path / "a.obj")
    assert area_and_centre(fine, (1, 0.22, 0.22))[0] == 3.5
    assert triangle_areas(fine.corners).sum() == 7


def test_a_dense_mesh_gets_two_levels_that_keep_its_shape(tmp_path):
    trimesh.creation.icosphere(6, radius=2).export(tmp_path / "ball.glb")
    fine, coarse, _ = import_plant(tmp_path / "ball.glb")
    assert 3000 < len(fine.corners) <= 4000
    assert 150 < len(coarse.corners) <= 300
    assert [volume(fine), volume(coarse)] == pytest.approx([4 / 3 * np.pi * 8] * 2, rel=0.05)


def test_a_buildings_nodes_are_parts_that_hold_each_other_up_and_fall(tmp_path):
    world = import_model(flat_world(100, material="rock"), "building", write_shed(tmp_path / "My Shed.glb"))
    save_world(
        place_objects(world, [Placement(name="shed", prefab="my-shed", east_m=50, south_m=50)]), tmp_path / "world"
    )
    world = open_world(tmp_path / "world")
    west, east, roof = world.prefabs["my-shed"].parts
    assert (west.at, west.solid, roof.held_by, roof.needs) == ((-2.85, 0, 0), True, (west.id, east.id), 2)
    mesh, _ = build_piece_mesh(roof.pieces[0], world.prefabs)
    assert bounds(mesh) == pytest.approx(np.array([(-3.5, 3, -2.5), (3.5, 3.4, 2.5)]), abs=1e-3)
    assert (mesh.colours == (0, 0, 1)).all()
    events = burn(edit_prefab(world, "My Shed", part="roof", flammability=0), scenario_at((47.15, 50))).events
    assert np.isfinite(events.burn_states["fell_s"]).tolist() == [True, False, True]
    save_world(remove_prefab(world, "my-shed"), tmp_path / "world")
    assert world_contents(open_world(tmp_path / "world")) == world_contents(flat_world(100, material="rock"))
    assert not list(tmp_path.glob("world/**/*.glb"))


def test_importing_again_reshapes_what_is_placed_and_a_built_in_name_is_left_alone(tmp_path):
    world = scatter(
        import_model(flat_world(100), "plant", write_spike(tmp_path / "Oak.glb"), burns=0.2),
        {"oak-v2": 1, "oak": 1},
        [(50, 50)],
    )
    again = import_model(
        world,
        "plant",
        GltfBuilder()
        .node(box((0, 0, 0), (1, 7, 1)), BOX_FACES, coloured_material(1, 0, 0))
        .write(tmp_path / "oak.gltf"),
    )
    assert (again.prototypes[0].traits.height_m, again.prototypes[0].traits.combustibility) == (7, 0.2)
    assert again.prototypes[1:] == world.prototypes[1:]
    assert plants_of(again).tobytes() == plants_of(world).tobytes()


@pytest.mark.parametrize(
    "address",
    ["../secret.png", "{outside}", "file://{outside}", "link.png", "folder/secret.png", "http://localhost/secret.png"],
)
def test_no_name_in_a_mesh_reaches_outside_its_folder(tmp_path, address):
    (outside := tmp_path / "secret.png").write_bytes(png(QUARTERS))
    (own := tmp_path / "own").mkdir()
    (own / "link.png").symlink_to(outside)
    (own / "folder").symlink_to(tmp_path)
    address = address.format(outside=outside)
    (own / "a.mtl").write_text(f"newmtl My Leaf\nmap_Kd {address}\n")
    (own / "a.obj").write_text(f"mtllib a.mtl\nmtllib {address}\n{OBJ_CARD}")
    for path in (GltfBuilder().card(address).write(own / "a.glb"), own / "a.obj"):
        fine, _, warnings = import_plant(path)
        assert np.ptp(fine.colours) == 0
        assert "nothing outside that is read" in warnings
    outside.write_bytes((file := GltfBuilder().node(CARD[:3], None)).data)
    with pytest.raises(InputError, match="nothing outside that is read"):
        import_plant(file.write(own / "b.gltf", address))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]), "compressed with KHR_draco"),
        (
            lambda tree: tree.update(scenes=[{"nodes": [0]}]) or tree["nodes"][0].update(children=[0]),
            "do not form a tree",
        ),
        (lambda tree: tree["nodes"][0].update(scale=[1, 900, 1]), "Give its --height"),
        (lambda tree: tree["nodes"][0].update(scale=[1, 0, 1]), "--z-up"),
        (lambda tree: tree["nodes"][0].pop("mesh"), "no triangles"),
        (lambda tree: tree["accessors"][0].update(count=2), "damaged"),
    ],
)
def test_a_mesh_that_cannot_be_used_says_why(tmp_path, change, message):
    change((file := GltfBuilder().node(box((0, 0, 0), (1, 1, 1)))).tree)
    with pytest.raises(InputError, match=message):
        import_plant(file.write(tmp_path / "a.glb"))
