"""The command, run as a script would run it."""

import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pyrelago.world import Marker, ObjectLine, WindKey, open_world, put_line, put_marker, save_world
from tests.commands import pyrelago
from tests.support import ROCK, files_in, scenario_at, with_placements, with_plants, world_of


@pytest.fixture
def world(tmp_path):
    height = np.full((50, 50), 10.0)
    material = np.zeros((50, 50))
    height[40:] = -1
    material[:, 40:] = ROCK
    save_world(
        world_of((50, 50), height=height, material=material).with_scenario(scenario_at((10, 10, 5))), tmp_path / "w"
    )
    return tmp_path / "w"


def test_the_whole_job(tmp_path):
    world = tmp_path / "my world"
    pyrelago("new", world, "--flat", 400, "--spacing", 4)
    island = {"name": "island", "origin": [0, 0], "rows": 100, "columns": 100, "spacing": 4, "plants": 0, "objects": 0}
    described = json.loads(pyrelago("info", world, "--json").stdout)
    island |= {"markers": [], "lines": [], "groups": [], "modifiers": []}
    assert described == {"format_version": 10, "islands": [island], "prototypes": 0, "scenarios": []}

    np.save(tmp_path / "damp.npy", np.full((10, 10), 0.5))
    pyrelago("import", world, "flammability", tmp_path / "damp.npy")
    pyrelago("extract", world, "height", tmp_path / "height.npy")
    assert (np.load(tmp_path / "height.npy") == np.full((100, 100), 10)).all()

    done = pyrelago("burn", world, "--ignite", "200,200", "--until", 1000, "--arrival", tmp_path / "t.npy", "--json")
    report = json.loads(done.stdout)
    arrival = np.load(tmp_path / "t.npy")
    assert (arrival.dtype, arrival[50, 50], arrival[0, 0]) == (np.float32, 0, np.inf)
    assert report["burned_area_m2"] == 16 * report["burned_cells"] == 16 * np.isfinite(arrival).sum()
    assert report["burned_area_m2"] == pytest.approx(math.pi * 150**2, rel=0.01)
    assert (report["objects"], report["solve_seconds"] > 0) == ({}, True)

    pyrelago("export", world, tmp_path / "level", "--target", "plain")
    assert (np.fromfile(tmp_path / "level/island/flammability.bin", "<f4") == 0.5).all()


def test_wind_blows_toward_its_bearing_and_overrides_the_scenarios(world, tmp_path):
    pyrelago("burn", world, "--scenario", "test", "--wind", "10,-180", "--arrival", tmp_path / "t.npy")
    assert np.load(tmp_path / "t.npy")[35, 5] == pytest.approx(5 + 60 / 2.004, rel=1e-3)


def test_objects_are_counted_burnt_and_exported(tmp_path):
    street = with_placements(world_of((50, 50), material=ROCK), ("hay", 44, 50), ("house", 50, 50), ("house", 90, 90))
    keys = [WindKey(time_s=5, speed_m_s=9, bearing_deg=90)]
    save_world(street.with_scenario(scenario_at((44, 50, 3), wind_keys=keys)), tmp_path / "w")
    assert json.loads(pyrelago("info", tmp_path / "w", "--json").stdout)["islands"][0]["objects"] == 1 + 2 * 16
    objects = json.loads(pyrelago("burn", tmp_path / "w", "--json").stdout)["objects"]
    assert (next(iter(objects.items())), len(objects)) == (("hay-1", 3), 1 + 15)  # a chimney does not burn
    assert objects != json.loads(pyrelago("burn", tmp_path / "w", "--wind", "0,0", "--json").stdout)["objects"]
    pyrelago("export", tmp_path / "w", tmp_path / "level")
    level = json.loads((tmp_path / "level/level.json").read_text())
    assert level["islands"][0]["object_ignitions"] == {"test": objects}
    assert {one["prefab"] for one in level["islands"][0]["objects"]} <= {one["id"] for one in level["prefabs"]}


def test_info_lists_markers_lines_and_groups(tmp_path):
    world = put_line(world_of((50, 50)), ObjectLine(name="pen", prefab="fence", points=[(5, 5), (20, 5)], group="a/b"))
    for number in range(32):
        world = put_marker(world, Marker(f"post {number}", "patrol", number, 9))
    save_world(world, tmp_path / "w")
    told = pyrelago("info", tmp_path / "w").stdout
    assert "post 29 (patrol), and 2 more, which --json lists\n  Lines: pen (fence)\n  Groups: a, a/b\n" in told
    (island,) = json.loads(pyrelago("info", tmp_path / "w", "--json").stdout)["islands"]
    assert island["markers"][31] == {"name": "post 31", "kind": "patrol"}
    assert (island["lines"], island["groups"]) == ([{"name": "pen", "prefab": "fence"}], ["a", "a/b"])


def test_a_negative_range_is_taken_as_a_value(tmp_path):
    np.save(tmp_path / "h.npy", np.arange(16).reshape(4, 4))
    pyrelago("new", tmp_path / "w", "--heightmap", tmp_path / "h.npy", "--range", "-20,130", "--material", "sand")
    pyrelago("extract", tmp_path / "w", "height", tmp_path / "out.npy")
    assert np.load(tmp_path / "out.npy").ravel().tolist() == list(range(-20, 131, 10))


@pytest.mark.parametrize(("place", "reason"), [("90,10", "on rock"), ("10,90", "in the sea")])
def test_a_dead_ignition_is_explained_beside_clean_json(world, place, reason):
    done = pyrelago("burn", world, "--ignite", place, "--json")
    assert json.loads(done.stdout)["burned_cells"] == 0
    assert reason in done.stderr


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("", "needs a display"),
        ("open W", "`pyrelago render`"),
        ("open W/nowhere", "does not exist"),
        ("info W/islands", "is not a world"),
        ("new W --flat 100", "already holds a world"),
        ("new W/x", "Give one of"),
        ("new W/x --flat 1e9", "limit is 8,193"),
        ("new W/x --flat nan", "above 0"),
        ("new W/x --flat 100 --material lava", "no material called 'lava'"),
        ("new W/x --flat 100 --width 5", "--width goes with --heightmap"),
        ("new W/x --heightmap W/world.json", "not a PNG"),
        ("import W height W/none.png", "none.png does not exist"),
        ("extract W height W/no/folder.png", "Cannot write"),
        ("extract W wind W/wind.r16", "End the name with"),
        ("burn W --ignite 500,10", "off the island"),
        ("burn W --ignite 5", "--ignite X,Z"),
        ("burn W --wind -3,0", "speed_m_s"),
        ("burn W --until -1", "0 or more"),
        ("burn W --scenario town", "no scenario called 'town'"),
        ("render W W/a.png --overlay steam", "no overlay called 'steam'"),
        ("render W W/a.gif", "End the name with .png"),
        ("render W W/a.mp4 --seconds 2", "End the name with .webp"),
        ("render W W/a.gif --seconds 900", "up to 27.1"),
        ("render W W/a.gif --seconds 1 --fps 0", "--fps is 0"),
        ("probe W --at 5 --time 1", "--at X,Z"),
        ("probe W --at 7000,5 --time 1", "far off the burning island"),
        ("render W W/a.png --viewpoint 1e300,0", "off the island"),
        ("probe W --at 5,5 --time -1", "no fire at -1 s"),
        ("profile W --scenario town", "no scenario called 'town'"),
        ("profile W --scenario test --seconds 0", "--seconds is 0"),
        ("render W W/a.png --size 0x5", "from 1 to"),
        ("export W W/world.json --target plain", "Cannot export"),
        ("export W W/out --target quake", "no target called 'quake'"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(world, line, told):
    before = files_in(world)
    done = pyrelago(*(word.replace("W", str(world)) for word in line.split()), status=2)
    assert told in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert files_in(world) == before


@pytest.mark.parametrize("command", ["info", "burn"])
def test_a_cut_region_file_is_named(world, command):
    region = next(world.rglob("*.zst"))
    region.write_bytes(region.read_bytes()[:20])
    assert region.name in pyrelago(command, world, status=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="about X")
def test_a_display_that_is_not_there_is_no_abort():
    assert "cannot open the display" in pyrelago(status=2, DISPLAY="nonsense").stderr


def test_a_console_that_has_only_ascii_is_no_crash(world):
    assert "50 \\xd7 50 samples" in pyrelago("info", world, fresh=True, PYTHONIOENCODING="ascii").stdout


def test_help_imports_nothing_heavy():
    probe = "import sys, pyrelago.editor.cli; print({'numpy', 'pydantic', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", probe], text=True).strip() == "set()"


def test_two_commands_that_change_one_world_at_once_both_count(world, tmp_path):
    np.save(tmp_path / "half.npy", np.full((900, 900), 0.5))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: pyrelago("import", world, name, tmp_path / "half.npy"), ("height", "flammability")))
    layers = open_world(world).island().layers
    assert [layers[name].value(5, 5) for name in ("height", "flammability")] == pytest.approx([0.5, 0.5], abs=0.01)


def test_what_a_command_leaves_out_is_said(tmp_path):
    save_world(with_plants(world_of((30, 30)), 12), tmp_path / "world")
    extracted = pyrelago("extract", tmp_path / "world", "placements", tmp_path / "a.csv")
    assert "not the island's plants and rocks (12)" in extracted.stdout
    assert "no scenario" in pyrelago("export", tmp_path / "world", tmp_path / "game", "--target", "godot").stdout
    assert "give --target godot" in pyrelago("export", tmp_path / "world", tmp_path / "game").stderr
