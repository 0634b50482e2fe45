"""Imported models keep their files, and follow them when they change."""

import shutil

import numpy as np
import pytest
import trimesh

import pyrelago.world as api
from pyrelago.editor.checks.agreement import check_agreement
from pyrelago.editor.checks.check import CheckJob
from pyrelago.world import InputError, flat_world, import_model, import_models, open_world, save_world
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh
from pyrelago.world.assets.sources import levels
from pyrelago.world.core.progress import CancelledError, no_progress
from pyrelago.world.model.art import art_in_use
from pyrelago.world.version_control.diff.compare import compare_worlds
from pyrelago.world.version_control.git.revisions import open_revision
from tests.commands import pyrelago
from tests.git import Team
from tests.mesh_files import BOX_FACES, CARD, CARD_FACES, CARD_UV, GltfBuilder, box, coloured_material, png
from tests.support import edit_json, files_in
from tests.world.version_control.levels import settle, taking

RED = png(np.full((4, 4, 3), (255, 0, 0)))
BLUE = png(np.full((4, 4, 3), (0, 0, 255)))
BROWN = coloured_material(0.2, 0.1, 0.03)
FLAT = flat_world(100)


def write_sign(path, height_m=2, texture="atlas.png"):
    """Write a textured card, 2 m wide, in a folder that is made if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = GltfBuilder().card(texture)
    file.tree["nodes"][0]["scale"] = [1, height_m / 2, 1]
    return file.write(path)


@pytest.fixture
def kit(tmp_path):
    """A folder of two signs on one red atlas."""
    write_sign(tmp_path / "Town Kit/inn.glb")
    write_sign(tmp_path / "Town Kit/mill.gltf", 3)
    (tmp_path / "Town Kit/atlas.png").write_bytes(RED)
    return tmp_path / "Town Kit"


def look(world, id):
    """Return a prefab's height, and its colour."""
    mesh, _ = build_piece_mesh(world.prefabs[id].parts[0].pieces[0], world.prefabs)
    assert world.prefabs[id].parts[0].size[1] == pytest.approx(mesh.corners[..., 1].max())
    return world.prefabs[id].parts[0].size[1], tuple(mesh.surface_colours().mean((0, 1)).round(2).tolist())


def saved(world, folder):
    save_world(world, folder)
    return open_world(folder)


def art_of(folder):
    return {path.relative_to(folder / "art").as_posix(): path.read_bytes() for path in folder.glob("art/**/*.*")}


def test_a_kit_is_stored_untouched_with_its_atlas_once_and_leaves_with_its_last_model(kit, tmp_path):
    folder = tmp_path / "world"
    originals = {f"town-kit/{path.name}": path.read_bytes() for path in kit.iterdir()}
    world = saved(import_models(FLAT, "prop", [kit], scale=4, tags=["signs"]), folder)
    shutil.rmtree(kit)
    assert art_of(folder) == originals
    assert (look(world, "inn"), look(world, "mill")) == ((8, (1, 0, 0)), (12, (1, 0, 0)))
    assert world.prefabs["inn"].tags == ("signs",)
    before = files_in(folder)
    save_world(open_world(folder), folder)
    assert files_in(folder) == before

    (folder / "art/town-kit/sketch.png").write_bytes(BLUE)
    world = open_world(folder)
    save_world(api.remove_prefab(world, "inn"), folder)
    assert sorted(art_of(folder)) == ["town-kit/atlas.png", "town-kit/mill.gltf", "town-kit/sketch.png"]
    save_world(api.remove_prefab(open_world(folder), "mill"), folder)
    assert art_of(folder) == {"town-kit/sketch.png": BLUE}
    save_world(world, folder, overwrite=True)
    assert art_of(folder) == originals | {"town-kit/sketch.png": BLUE}


def test_what_is_derived_follows_the_art_folder_and_what_the_designer_set_stays(kit, tmp_path):
    world = import_models(FLAT, "prop", [kit], burns=0.9)
    world = api.edit_species(import_model(world, "plant", kit / "inn.glb"), "inn", height_m=4)
    world = api.edit_prefab(world, "mill", fuel_s=500)
    old = saved(world, folder := tmp_path / "world")
    for name in ("inn.glb", "mill.gltf"):
        write_sign(folder / "art/town-kit" / name, 6)
    (folder / "art/town-kit/atlas.png").write_bytes(BLUE)
    with pytest.raises(InputError, match="has been changed"):
        save_world(api.edit_prefab(old, "inn", flammability=0), folder)
    world = open_world(folder)
    inn, mill = (world.prefabs[id].parts[0] for id in ("inn", "mill"))
    assert look(world, "inn") == look(world, "mill") == (6, (0, 0, 1))
    assert (inn.flammability, inn.fuel_s, mill.fuel_s) == (0.9, round(25 * np.hypot(2, 6)), 500)
    assert read_prototype_lods(world.prototypes[0])[0].corners[..., 1].max() == pytest.approx(12)
    assert saved(world, folder).prefabs.entries == world.prefabs.entries
    edit_json(folder / "prefabs/inn.json", source=world.prefabs["inn"].source.replace(scale=0.5).model_dump())
    assert look(open_world(folder), "inn")[0] == 3


def test_a_broken_source_is_named_and_never_saved_over_and_a_lost_texture_may_come_back(kit, tmp_path):
    save_world(import_models(FLAT, "prop", [kit]), folder := tmp_path / "world")
    (folder / "art/town-kit/inn.glb").write_bytes(b"half written")
    (folder / "art/town-kit/atlas.png").unlink()
    world = saved(api.edit_prefab(open_world(folder), "inn", flammability=0), folder)
    assert art_of(folder)["town-kit/inn.glb"] == b"half written"
    assert look(world, "mill") == (3, (0.5, 0.5, 0.5))
    report = pyrelago("check", folder, status=1).stdout
    assert "art/town-kit/inn.glb cannot be used" in report
    assert "It names atlas.png, which is missing" in report
    (folder / "art/town-kit/Atlas.PNG").write_bytes(BLUE)
    assert look(open_world(folder), "mill") == (3, (0, 0, 1))


def test_another_file_of_the_same_name_never_changes_a_model_that_is_there(kit, tmp_path):
    world = import_models(FLAT, "prop", [kit])
    (kit / "atlas.png").write_bytes(BLUE)
    assert sorted(art_in_use(import_models(world, "prop", [kit]))) == sorted(art_in_use(world))
    world = saved(import_model(world, "prop", kit / "inn.glb"), tmp_path / "world")
    assert (look(world, "inn")[1], look(world, "mill")[1]) == ((0, 0, 1), (1, 0, 0))


def test_equal_files_in_two_kits_change_apart(kit, tmp_path):
    shutil.copytree(kit, tmp_path / "copy")
    world = import_model(FLAT, "prop", kit / "inn.glb", name="first")
    save_world(import_model(world, "prop", tmp_path / "copy/inn.glb", name="second"), folder := tmp_path / "world")
    (folder / "art/town-kit/atlas.png").write_bytes(BLUE)
    world = saved(open_world(folder), folder)
    assert (look(world, "first")[1], look(world, "second")[1]) == ((0, 0, 1), (1, 0, 0))


def test_a_texture_outside_the_models_folder_is_read_only_at_the_users_say(tmp_path):
    sign = write_sign(tmp_path / "kit/models/aux.glb", texture="../Paint/what%3F.png")
    (tmp_path / "kit/Paint").mkdir()
    (tmp_path / "kit/Paint/what?.png").write_bytes(RED)
    warnings = []
    alone = import_model(FLAT, "prop", sign, warn=warnings.append)
    assert (list(art_in_use(alone)), "what?.png" in warnings[0]) == (["models/_aux.glb"], True)
    pointed = import_model(FLAT, "prop", sign, texture_folder=tmp_path / "kit")
    for index, world in enumerate((pointed, import_models(FLAT, "prop", [tmp_path / "kit"]))):
        assert look(saved(world, tmp_path / f"world-{index}"), "aux") == (2, (1, 0, 0))
    assert sorted(art_of(tmp_path / "world-1")) == ["kit/Paint/what_.png", "kit/models/_aux.glb"]


def test_a_folder_gives_each_model_once_and_names_those_that_it_leaves_out(kit):
    write_sign(kit / "gltf/inn.gltf", 9)
    write_sign(kit / "north/inn.glb", 5, "../atlas.png")
    (kit / "bad.glb").write_bytes(b"no")
    warnings = []
    world = import_models(FLAT, "prop", [kit], warn=warnings.append)
    assert {one.name: one.parts[0].size[1] for one in world.prefabs.entries} == {"inn": 2, "mill": 3, "inn (north)": 5}
    assert [text.startswith(f"Left out: {kit / 'bad.glb'}") for text in warnings] == [True]
    with pytest.raises(InputError, match=r"bad\.glb cannot be used"):
        import_models(FLAT, "prop", kit.glob("*.*"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": 2, "height_m": 2}, "not both"),
        ({"scale": 0}, "scale"),
        ({"scale": 500}, "--scale"),
        ({"name": "one"}, "several"),
        ({"leaves": ["crown"]}, "no surface called 'crown'"),
        ({"texture_folder": "nowhere"}, "not a folder"),
    ],
)
def test_options_that_cannot_be_met_say_why(kit, options, message):
    with pytest.raises(InputError, match=message):
        import_models(FLAT, "plant", [kit / "inn.glb", kit / "mill.gltf"], **options)


def test_an_archive_is_to_be_unpacked(tmp_path):
    (tmp_path / "kit.ZIP").write_bytes(b"PK")
    with pytest.raises(InputError, match="Unpack it, and give its folder"):
        import_model(FLAT, "prop", tmp_path / "kit.ZIP")


def test_progress_only_rises_and_can_stop_an_import(kit):
    shares = []
    import_models(FLAT, "prop", [kit], progress=lambda stage, share: shares.append(share))
    assert shares[0] == 0 < 0.5 < shares[-1] < 1

    def stop(stage, share):
        if share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        import_models(FLAT, "prop", [kit], progress=stop)


def test_a_pack_is_parted_on_the_command_line_or_else_warned_of(tmp_path):
    file = GltfBuilder()
    for x, (name, height_m) in enumerate((("Alder", 9), ("Rowan", 6), ("Shrub", 1))):
        file.node(box((5 * x, 0, 0), (5 * x + 1, height_m, 1)), name=name)
    pack = file.write(tmp_path / "pack.glb")
    save_world(FLAT, folder := tmp_path / "world")
    whole = pyrelago("import", folder, "plant", pack)
    assert "3 things side by side (Alder, Rowan, Shrub)" in whole.stderr
    assert "the plant pack into" in whole.stdout
    assert "3 plants" in pyrelago("import", folder, "plant", pack, "--split", "--scale", 2).stdout
    world = open_world(folder)
    heights_m = {one.traits.id: one.traits.height_m for one in world.prototypes}
    assert (heights_m, len(world.art)) == ({"pack": 9, "alder": 18, "rowan": 12, "shrub": 2}, 1)
    rowan = next(one for one in world.prototypes if one.traits.id == "rowan")
    assert read_prototype_lods(rowan)[0].corners.min((0, 1)) == pytest.approx((-1, 0, -1))


@pytest.mark.parametrize(
    ("crown", "options", "leafy"),
    [
        (coloured_material(0.9, 0.3, 0.02), {}, [False, True]),
        (BROWN, {}, [False, True]),
        (coloured_material(0.1, 0.5, 0.1), {"wood": ["Cube.001"], "leaves": ["Cube"]}, [True, False]),
    ],
)
def test_a_crown_of_any_colour_is_foliage_unless_the_designer_says_otherwise(tmp_path, crown, options, leafy):
    file = GltfBuilder().node(box((-0.2, 0, -0.2), (0.2, 3, 0.2)), BOX_FACES, BROWN, name="Cube")
    file.node(box((-2, 3, -2), (2, 6, 2)), BOX_FACES, crown, name="Cube.001")
    world = saved(import_model(FLAT, "plant", file.write(tmp_path / "a.glb"), **options), tmp_path / "world")
    assert read_prototype_lods(world.prototypes[0])[0].leafy.tolist() == np.repeat(leafy, 12).tolist()


@pytest.mark.parametrize(
    ("colour", "option", "kept"), [((1, 0, 0), None, False), ((1, 0, 0), True, True), ((0.7, 0.7, 0.7), None, True)]
)
def test_vertex_colours_that_would_blacken_a_plant_are_left_out(tmp_path, colour, option, kept):
    file = GltfBuilder()
    paint = {"pbrMetallicRoughness": {"baseColorTexture": {"index": file.texture(np.full((2, 2, 3), (20, 160, 20)))}}}
    attributes = {"TEXCOORD_0": file.accessor(CARD_UV), "COLOR_0": file.accessor(np.float32([colour] * 4))}
    path = file.node(CARD, CARD_FACES, paint, attributes).write(tmp_path / "a.glb")
    world = import_model(FLAT, "plant", path, vertex_colours=option)
    assert read_prototype_lods(world.prototypes[0])[0].colours[0, 0] == pytest.approx(colour if kept else (1, 1, 1))


def test_simplified_levels_come_from_the_cache_and_are_made_again_if_that_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    trimesh.creation.icosphere(3).export(tmp_path / "ball.glb")
    save_world(import_model(FLAT, "plant", tmp_path / "ball.glb"), tmp_path / "world")
    with monkeypatch.context() as patch:
        patch.delattr(levels, "simplify")
        source, cached = read_prototype_lods(open_world(tmp_path / "world").prototypes[0])
    (entry,) = tmp_path.glob("cache/pyrelago/models/*")
    entry.write_bytes(entry.read_bytes()[:200])
    _, again = read_prototype_lods(open_world(tmp_path / "world").prototypes[0])
    assert (len(source.corners), 0 < len(cached.corners) <= 300) == (1280, True)
    assert np.array_equal(cached.corners, again.corners)


def test_two_people_import_from_one_kit_and_git_keeps_every_byte(kit, tmp_path):
    (kit / "mill.gltf").write_bytes((kit / "mill.gltf").read_bytes().replace(b", ", b",\r\n").strip())
    team = Team(tmp_path / "team", FLAT)
    team.git("config", "core.autocrlf", "input")
    team.diverge(
        *(lambda world, name=name: import_model(world, "prop", kit / name) for name in ("inn.glb", "mill.gltf"))
    )
    assert team.merge()
    assert art_of(team.folder) == {f"town-kit/{path.name}": path.read_bytes() for path in kit.iterdir()}
    save_world(open_world(team.folder), team.folder)
    assert team.changed_paths() == []


def test_two_versions_of_a_source_are_a_question_and_a_file_that_is_still_needed_stays(kit, tmp_path):
    team = Team(tmp_path / "team", import_model(FLAT, "prop", kit / "inn.glb"))
    team.diverge(*(lambda world, m=m: import_model(world, "prop", write_sign(kit / "inn.glb", m)) for m in (4, 5)))
    assert not team.merge()
    questions = settle(team, taking("theirs"))
    assert any("art/town-kit/inn.glb" in question.message for question in questions)
    assert look(open_world(team.folder), "inn") == (5, (1, 0, 0))
    team.commit()

    def raised(world, x):
        return api.sculpt(world, "raise", [(x, 50)], api.Brush(size_m=8))

    team.diverge(
        lambda world: raised(api.remove_prefab(world, "inn"), 20),
        lambda world: raised(import_model(world, "prop", kit / "mill.gltf"), 80),
    )
    assert not team.merge()
    settle(team)
    assert sorted(art_of(team.folder)) == ["town-kit/atlas.png", "town-kit/mill.gltf"]


def test_a_diff_names_art_that_was_saved_over_until_it_is_committed(kit, tmp_path):
    team = Team(tmp_path / "team", import_model(FLAT, "prop", kit / "inn.glb"))
    write_sign(team.folder / "art/town-kit/inn.glb", 5)
    texts = [change.text for change in compare_worlds(open_revision(team.folder, "HEAD"), open_world(team.folder))]
    assert (texts[0].startswith("Prefab 'inn' changed"), texts[1:]) == (True, ["art/town-kit/inn.glb changed"])
    team.commit()
    assert not list(compare_worlds(open_revision(team.folder, "HEAD"), open_world(team.folder)))


def test_an_atlas_that_a_clean_merge_drops_is_named_and_comes_back_from_git(kit, tmp_path):
    team = Team(tmp_path / "team", import_model(FLAT, "prop", kit / "inn.glb"))
    team.diverge(
        lambda world: api.remove_prefab(world, "inn"), lambda world: import_model(world, "prop", kit / "mill.gltf")
    )
    assert team.merge()
    world = open_world(team.folder)
    (problem,) = check_agreement(CheckJob(world, no_progress))
    assert "atlas.png, which is missing" in problem.message
    assert look(saved(problem.fix.apply(world), team.folder), "mill") == (3, (1, 0, 0))


def test_textures_of_one_name_are_told_apart_by_their_folders_or_else_not_guessed(tmp_path):
    for folder, image in (("red", RED), ("mill", BLUE)):
        (tmp_path / "paint" / folder).mkdir(parents=True)
        (tmp_path / "paint" / folder / "albedo.png").write_bytes(image)
    for name, texture in (("inn", "C:/art/red/albedo.png"), ("mill", "albedo.png"), ("shop", "albedo.png")):
        write_sign(tmp_path / f"kit/{name}.glb", texture=texture)
    warnings = []
    world = import_models(FLAT, "prop", [tmp_path / "kit"], texture_folder=tmp_path / "paint", warn=warnings.append)
    world = saved(world, tmp_path / "world")
    assert [look(world, id)[1] for id in ("inn", "mill", "shop")] == [(1, 0, 0), (0, 0, 1), (0.5, 0.5, 0.5)]
    assert ["2 files of that name" in text for text in warnings] == [True]
