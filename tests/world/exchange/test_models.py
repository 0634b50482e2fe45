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
from tests.mesh_files import (
    BOX_FACES,
    CARD,
    CARD_FACES,
    OBJ_CARD,
    QUARTERS,
    GltfBuilder,
    bounds,
    box,
    coloured_material,
    png,
    volume,
    write_shed,
    write_spike,
)
from tests.support import plants_of, scenario_at, world_contents


def import_plant(path, **options):
    """Return a plant's finest and coarsest levels of detail, and the warnings."""
    warnings = []
    world = import_model(flat_world(50), "plant", path, warn=warnings.append, **options)
    levels = read_prototype_lods(world.prototypes[0])
    return levels[0], levels[-1], " ".join(warnings)


@pytest.mark.parametrize("name", ["spike.glb", "spike.gltf"])
def test_a_plant_stands_up_under_its_nodes_transforms(tmp_path, name):
    fine, _, warnings = import_plant(write_spike(tmp_path / name))
    assert bounds(fine) == pytest.approx(np.array([(-0.1, 0, -0.1), (0.1, 2, 0.1)]), abs=1e-5)
    assert (volume(fine), warnings) == (pytest.approx(0.08, rel=1e-4), "")
    assert fine.surface_colours()[0, 0] == pytest.approx((0.1, 0.5, 0.1), abs=0.003)
    assert fine.leafy.all()


def test_a_leaning_tree_stands_on_its_trunk_at_the_height_asked_for(tmp_path):
    file = GltfBuilder().node(box((4, 4, 1), (5, 5, 5))).node(box((4, 4, 5), (12, 5, 6)))
    fine, _, _ = import_plant(file.write(tmp_path / "a.glb"), z_up=True, height_m=10)
    assert bounds(fine) == pytest.approx(np.array([(-1, 0, -1), (15, 10, 1)]))
    assert volume(fine) > 0


def test_a_flat_floor_tile_is_a_part(tmp_path):
    prefabs = import_model(
        flat_world(10), "building", GltfBuilder().node(CARD[:, [0, 2, 1]], CARD_FACES).write(tmp_path / "tile.glb")
    ).prefabs
    (part,) = prefabs["tile"].parts
    assert (part.size, build_piece_mesh(part.pieces[0], prefabs)[0].areas.sum()) == ((2, 0.05, 2), 4)


def test_a_dense_mesh_stays_whole_and_gets_two_levels_that_keep_its_shape(tmp_path):
    trimesh.creation.icosphere(5, radius=2).export(tmp_path / "ball.glb")
    levels = read_prototype_lods(import_model(flat_world(50), "plant", tmp_path / "ball.glb").prototypes[0])
    assert [len(mesh.corners) for mesh in levels] == [20_480, 4000, 300]
    assert [volume(mesh) for mesh in levels] == pytest.approx([4 / 3 * np.pi * 8] * 3, rel=0.05)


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
    assert (mesh.surface_colours() == (0, 0, 1)).all()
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
        assert (fine.surface_colours() == 0.5).all()
        assert "nothing outside that is read" in warnings
    outside.write_bytes((file := GltfBuilder().node(CARD[:3], None)).data)
    with pytest.raises(InputError, match="nothing outside that is read"):
        import_plant(file.write(own / "b.gltf", address))


@pytest.mark.parametrize(
    ("change", "message"),
    [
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
