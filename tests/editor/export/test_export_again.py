"""Exporting into a folder that has an export, and people's work, in it."""

import json
import os
import re
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pyrelago.editor.export import export_level
from pyrelago.world import InputError, save_world
from pyrelago.world.terrain.palette import Material
from tests.commands import pyrelago
from tests.support import ROOT, files_in, scenario_at, with_island_copy, with_placements, with_plants, world_of

RECORD = ".pyrelago-export.json"
TARGETS = "godot", "plain", "terrain3d", "unity", "unreal"
SMALL = world_of((20, 20))


def raised(world, *names):
    for island in map(world.island, names) if names else world.islands:
        world = world.with_island(island.with_values(height=island.height.read() + 1))
    return world


def edit(path, more=b"\n# mine\n"):
    path.write_bytes(path.read_bytes() + more)
    return path.read_bytes()


def two_islands(id="far"):
    world = with_island_copy(with_placements(with_plants(SMALL, 3, species=("oak",)), ("hay", 9, 9)), id, (500.0, 0.0))
    return world.with_scenario(scenario_at((20, 20), (520, 20)))


def as_the_first_release_left_it(folder):
    names = [name for name in files_in(folder) if name != RECORD and not re.match("game/|project|export_p", name)]
    (folder / RECORD).write_text(json.dumps(sorted(names), indent=2))


def test_the_command_names_what_it_keeps_and_claims_only_what_it_wrote(tmp_path):
    save_world(SMALL, tmp_path / "world")
    command = "export", tmp_path / "world", tmp_path / "game", "--target", "godot"
    assert "project.godot" in pyrelago(*command).stdout
    mine = edit(tmp_path / "game/game/game.gd")
    edit(tmp_path / "game/project.godot")
    told = pyrelago(*command).stdout
    assert "Kept game/game.gd: it has been edited." in told
    assert "delete a file and export again" in told
    assert "0 written" in told
    assert "project.godot" not in told
    assert ".pyrelago-backup" in pyrelago(*command, "--overwrite").stdout
    assert files_in(tmp_path / "game/.pyrelago-backup") == {"1/game/game.gd": mine}
    assert b"mine" not in (tmp_path / "game/game/game.gd").read_bytes()


def test_an_edited_file_that_has_a_newer_version_gets_that_beside_it_until_it_is_dealt_with(tmp_path):
    height = tmp_path / "island/height.bin"
    beside = tmp_path / "island/height.bin.new"
    export_level(SMALL, tmp_path, "plain")
    original = height.read_bytes()
    mine = edit(height)
    for _ in range(2):
        result = export_level(raised(SMALL), tmp_path, "plain")
        assert result.kept == result.outdated == ("island/height.bin",)
        assert height.read_bytes() == mine
        assert np.fromfile(beside, "<f4")[0] == 11
    height.write_bytes(original)
    result = export_level(raised(SMALL), tmp_path, "plain")
    assert (result.kept, result.written, result.removed) == ((), ("island/height.bin",), ("island/height.bin.new",))

    edit(height)
    export_level(SMALL, tmp_path, "plain")
    beside.unlink()
    result = export_level(SMALL, tmp_path, "plain")
    assert (result.kept, result.outdated, beside.exists()) == (("island/height.bin",), (), False)
    height.unlink()
    assert export_level(SMALL, tmp_path, "plain").written == ("island/height.bin",)


def test_a_file_that_is_no_longer_exported_stays_if_it_is_edited_or_a_kept_index_names_it(tmp_path):
    export_level(SMALL.with_scenario(scenario_at((9, 9))), tmp_path, "plain")
    mine = edit(tmp_path / "island/flow-test.png")
    edit(tmp_path / "level.json", b" ")
    assert export_level(SMALL, tmp_path, "plain").removed == ()
    (tmp_path / "level.json").unlink()
    result = export_level(SMALL, tmp_path, "plain")
    assert result.removed == ("island/arrival-test.bin", "island/arrival-test.exr", "level.json.new")
    assert result.kept == ("island/flow-test.png",)
    assert (tmp_path / "island/flow-test.png").read_bytes() == mine


@pytest.mark.parametrize(("target", "ending"), [("godot", b"\r\n"), ("unreal", b"\r\n"), ("unreal", b"\n")])
def test_gits_line_endings_are_no_edit(tmp_path, target, ending):
    export_level(SMALL, tmp_path, target)
    for name, data in files_in(tmp_path).items():
        if b"\0" not in data:
            (tmp_path / name).write_bytes(re.sub(b"\r?\n", ending, data))
    assert export_level(SMALL, tmp_path, target).changed == 0
    result = export_level(with_placements(raised(SMALL), ("hay", 9, 9)), tmp_path, target)
    assert result.kept == ()
    assert {"level/level.res", "island/objects.csv"} & set(result.written)


def test_a_deleted_file_of_the_small_game_comes_back_but_not_a_deleted_game(tmp_path):
    export_level(SMALL, tmp_path)
    (tmp_path / "game/route.gd").unlink()
    assert export_level(SMALL, tmp_path).written == ("game/route.gd",)
    shutil.rmtree(tmp_path / "game")
    assert export_level(SMALL, tmp_path).changed == 0


def test_godot_and_another_target_share_a_folder(tmp_path):
    export_level(SMALL, tmp_path, "terrain3d")
    assert export_level(SMALL, tmp_path, "godot").removed == ()
    mine = edit(tmp_path / "import.gd")
    assert export_level(SMALL, tmp_path, "unity").kept == ("import.gd",)
    assert (tmp_path / "import.gd").read_bytes() == mine
    assert export_level(SMALL, tmp_path, "godot").changed == 0


def test_in_a_game_of_the_first_release_all_that_is_untouched_is_updated_and_the_rest_kept(tmp_path):
    game = tmp_path / "game"
    export_level(SMALL, game)
    for name in ("game/game.gd", "addons/pyrelago/net.gd"):
        shutil.copy(ROOT / "tests/data/first-export" / name.rpartition("/")[2], game / name)
    as_the_first_release_left_it(game)
    edited = "addons/pyrelago/level.gd", "game/route.gd", "level/island/objects.res"
    mine = {name: edit(game / name) for name in edited}
    assert export_level(raised(SMALL), game).kept == edited
    export_level(raised(SMALL), tmp_path / "fresh")
    found = files_in(game)
    fresh = files_in(tmp_path / "fresh")
    assert {name: found[name] for name in fresh if name != RECORD and found[name] != fresh[name]} == mine


def test_the_first_releases_maps_are_kept_for_want_of_a_checksum_but_its_meshes_gain_normals(tmp_path):
    world = with_plants(SMALL, 1, species=("oak",))
    export_level(world, tmp_path, "plain")
    mesh, _ = sorted(tmp_path.glob("meshes/*.glb"))
    mesh.write_bytes(without_normals(mesh))
    as_the_first_release_left_it(tmp_path)
    result = export_level(raised(world), tmp_path, "plain")
    assert result.unverified == result.kept == ("island/height.bin", "island/height.exr", "island/plants.bin")
    assert b"NORMAL" in mesh.read_bytes()
    assert export_level(raised(world), tmp_path, "plain", overwrite=True).kept == ()
    assert not list(tmp_path.rglob("*.new"))


def without_normals(path):
    scene = trimesh.Scene()
    for name, mesh in trimesh.load_scene(path, process=False).geometry.items():
        corners = mesh.faces.ravel()
        colours = mesh.visual.vertex_attributes["color"][corners]
        faces = np.arange(len(corners)).reshape(-1, 3)
        bare = trimesh.Trimesh(mesh.vertices[corners], faces, vertex_colors=colours, process=False)
        scene.add_geometry(bare, node_name=name, geom_name=name)
    return scene.export(file_type="glb", include_normals=False)


@pytest.mark.parametrize("target", TARGETS)
def test_one_island_is_updated_and_the_others_stay_in_the_level_as_they_were(tmp_path, target):
    world = two_islands()
    near = world.islands[0].name
    export_level(world, tmp_path / "a", target)
    export_level(raised(world), tmp_path / "a", target, island=near)
    export_level(raised(world, near), tmp_path / "b", target)
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")


def test_another_island_is_exported_too_only_once_it_no_longer_fits(tmp_path):
    world = two_islands()
    near = world.islands[0].name
    export_level(world, tmp_path, "plain")
    world = raised(replace(world, palette=(*world.palette, Material(name="clay"))))
    assert export_level(world, tmp_path, "plain", island=near).notes == ()
    assert np.fromfile(tmp_path / "far/height.bin", "<f4")[0] == 10
    world = world.with_scenario(scenario_at((510, 10), name="another"))
    assert "far was exported too" in export_level(world, tmp_path, "plain", island=near).notes[0]
    assert np.fromfile(tmp_path / "far/height.bin", "<f4")[0] == 11
    alone = replace(world, islands=world.islands[:1], scenarios=())
    assert "no longer has" in export_level(alone, tmp_path, "plain", island=near).notes[0]
    assert (tmp_path / "far/height.bin").exists()
    export_level(alone, tmp_path, "plain")
    assert not (tmp_path / "far").exists()


@pytest.mark.parametrize(
    "record",
    [
        b"[" * 100_000,
        b'{"a":' * 100_000,
        b"",
        b"null",
        b"\xff\xfe",
        b"[1]",
        b'["../outside"]',
        b'["/outside"]',
        b'["a\\u0000"]',
        b"<<<<<<< HEAD\n",
        b'{"format_version": 2, "exports": {}}',
        b'{"format_version": 1, "exports": {"level.json": {"files": {"a": 1}}}}',
    ],
    ids=lambda record: str(record[:12]),
)
def test_a_damaged_record_is_named_and_nothing_changes(tmp_path, record):
    (tmp_path / RECORD).write_bytes(record)
    with pytest.raises(InputError, match=f"{RECORD} is damaged"):
        export_level(SMALL, tmp_path, "plain")
    assert files_in(tmp_path) == {RECORD: record}


@pytest.mark.parametrize("target", TARGETS)
def test_no_name_is_one_that_windows_refuses_or_confuses(tmp_path, target):
    world = with_island_copy(two_islands("con"), "meshes", (900.0, 0.0))
    world = replace(world, palette=(world.palette[0].replace(name="COM1"), *world.palette[1:]))
    for name in ("Aux", "aux", "nul.x", "a:b?. "):
        world = world.with_scenario(scenario_at((520, 20), name=name))
    export_level(world, tmp_path, target)
    paths = [path.relative_to(tmp_path) for path in tmp_path.rglob("*")]
    assert len({str(path).lower() for path in paths}) == len(paths)
    refused = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|[<>:\"|?*\\]|[. ]$", re.IGNORECASE)
    assert [path for path in paths if refused.search(path.name)] == []
    assert not (tmp_path / "meshes/.gdignore").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that differ in case")
def test_a_name_that_differs_from_the_games_own_only_in_case_is_refused(tmp_path):
    (tmp_path / "Level").mkdir()
    with pytest.raises(InputError, match="Level differs only in case"):
        export_level(SMALL, tmp_path)
    assert files_in(tmp_path) == {}


@pytest.mark.parametrize("target", TARGETS)
def test_a_write_that_is_cut_short_names_the_cause_and_leaves_the_last_export_whole(tmp_path, target):
    """The limit is put a byte below the size of each kind of file, where a library's last flush would fail."""
    resource = pytest.importorskip("resource")
    heights = np.random.default_rng(0).uniform(5, 9, (70, 70))
    world = world_of((70, 70), height=heights).with_scenario(scenario_at((20, 20)))
    export_level(world, tmp_path / "sizes", target)
    export_level(SMALL, tmp_path / "level", target)
    before = files_in(tmp_path / "level")
    sizes = {}
    for name, data in files_in(tmp_path / "sizes").items():
        kind = name.rpartition(".")[2]
        may_be_skipped = kind == "res" and data == before.get(name)
        sizes[kind] = max(0 if may_be_skipped else len(data), sizes.get(kind, 0))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    for limit in {0, *(size - 1 for size in sizes.values() if size)}:
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
        try:
            with pytest.raises(InputError, match="File too large"):
                export_level(world, tmp_path / "level", target)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert files_in(tmp_path / "level") == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_a_kill_halfway_through_moving_in_no_file_looks_edited(tmp_path):
    export_level(SMALL, tmp_path, "plain")
    if not (child := os.fork()):
        move = shutil.move
        shutil.move = lambda source, target: os._exit(9) if source.name == "height.exr" else move(source, target)
        try:
            export_level(raised(SMALL), tmp_path, "plain")
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert np.fromfile(tmp_path / "island/height.bin", "<f4")[0] == 11
    assert export_level(raised(raised(SMALL)), tmp_path, "plain").kept == ()
    assert np.fromfile(tmp_path / "island/height.bin", "<f4")[0] == 12
