"""Running scripts in real Godot, on an exported project."""

import json
import os
import subprocess
import tempfile
import time
from base64 import b64decode
from pathlib import Path
from textwrap import dedent, indent

import numpy as np
import platformdirs

from pyrelago import resources
from pyrelago.editor.export.bundled_files import files_under
from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.godot.launcher import find_godot

_SCRIPT_HEAD = """
@warning_ignore_start("untyped_declaration")
extends SceneTree
var level
var result = {}
var given = JSON.parse_string(OS.get_environment("GIVEN"))

func _initialize():
    if ResourceLoader.exists("res://level/level.tscn") and not given.get("bare"):
        level = load("res://level/level.tscn").instantiate()
        level.auto_advance = false
        root.add_child(level)
    await process_frame
    await body()
    FileAccess.open(given.out, FileAccess.WRITE).store_string(JSON.stringify(result, "", false, true))
    quit()

func frames(count):
    for frame in count:
        await process_frame

func camera_at(place):
    var camera = root.get_camera_3d()
    if not camera:
        camera = Camera3D.new()
        root.add_child(camera)
    camera.position = place
    await frames(2)
    while not level.is_loaded():
        await process_frame
    await physics_frame
    return camera

func arrivals(grid):
    var times = PackedFloat32Array()
    for row in int(grid.rows):
        for column in int(grid.columns):
            times.append(level.arrival_at(grid.west + column * grid.spacing, grid.north + row * grid.spacing))
    return Marshalls.raw_to_base64(times.to_byte_array())

func body():
"""
_AUTOLOAD_HEAD = """@tool
extends Node
@onready var root = get_tree().root
@onready var process_frame = get_tree().process_frame
@onready var physics_frame = get_tree().physics_frame
func quit(): get_tree().quit()
func _ready():
    if Engine.is_editor_hint(): _initialize()
"""
"""In place of `extends SceneTree`. Godot's editor leaks a whole tree if it is given a script to run as one."""
MANUAL = "".join(
    page.read_text(encoding="utf-8")
    for name, page in sorted(files_under(resources.folder("godot") / "addons"))
    if name.endswith(".md")
)
"""All the pages of the add-on's manual."""
_HEADLESS = ("--headless",)
_DRAWN = ("--audio-driver", "Dummy", "--disable-vsync")
_DISPLAY_WARNINGS = ("Could not set V-Sync mode", "set_use_vsync")
"""Xvfb has none, whatever the project is."""


def export_project(world, folder, island=None):
    export(world, folder, "godot", island)
    return folder


class GodotScript:
    """`body` is that of a function, which fills `result`. It has `level`, and the keywords in `given`."""

    def __init__(
        self, project, body, *, drawn=False, in_editor=False, keeps_shaders=False, flags=(), arguments=(), **given
    ):
        self._folder = Path(tempfile.mkdtemp())
        code = _SCRIPT_HEAD + indent(dedent(body), "    ") + "\n"
        script = _as_editor_script(project, code) if in_editor else _as_game_script(self._folder, code)
        where = ("--main-pack" if project.suffix == ".pck" else "--path", project)
        command = [godot_path(), *(_DRAWN if drawn else _HEADLESS), *flags, *where, *script]
        command += ["--", *arguments] if arguments else []
        given = json.dumps({**given, "out": str(self._folder / "result.json")})
        with (self._folder / "log").open("wb") as log:
            environment = _isolated_environment(self._folder) | {"GIVEN": given}
            if keeps_shaders:  # Godot takes half a minute to compile them for Vulkan, and keys its cache by their code
                environment["XDG_DATA_HOME"] = environment["MESA_SHADER_CACHE_DIR"] + "-data"
            self._process = subprocess.Popen(command, cwd=self._folder, env=environment, stdout=log, stderr=log)

    @property
    def pid(self):
        return self._process.pid

    @property
    def is_running(self):
        return self._process.poll() is None

    @property
    def log(self):
        return (self._folder / "log").read_text(encoding="utf-8", errors="replace")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def result(self, timeout_s=240, expected=None):
        """A script that fails never quits, so its log is watched. It may have a warning that starts as `expected`."""
        deadline = time.monotonic() + timeout_s
        while self._process.poll() is None:
            time.sleep(0.02)
            if "SCRIPT ERROR" in self.log or time.monotonic() > deadline:
                self.stop()
                raise AssertionError(f"Godot did not finish:\n{self.log[:4000]}")
        check_log(self.log.replace(expected, "") if expected else self.log)
        return json.loads((self._folder / "result.json").read_text(encoding="utf-8"))


def _as_game_script(folder, code):
    (folder / "script.gd").write_text(code, encoding="utf-8")
    return "-s", folder / "script.gd"


def _as_editor_script(project, code):
    (project / "driver.gd").write_text(_AUTOLOAD_HEAD + code.partition("extends SceneTree")[2], encoding="utf-8")
    with (project / "project.godot").open("a", encoding="utf-8") as settings:
        settings.write('\n[autoload]\nDriver="*res://driver.gd"\n')
    return "--editor", "--quiet"


def run_script(project, body, **options):
    return GodotScript(project, body, **options).result()


def run_godot_editor(project, *arguments):
    """Godot's editor, with no window."""
    with tempfile.TemporaryDirectory() as home:
        command = [godot_path(), "--headless", "--path", project, *arguments]
        done = subprocess.run(
            command, env=_isolated_environment(home), text=True, capture_output=True, timeout=240, check=True
        )
    check_log(done.stdout + done.stderr)


def godot_path():
    found = find_godot()
    assert found, "These tests need Godot 4.6. Set GODOT, or run scripts/test, which fetches it on Debian."
    return found


def check_log(log):
    lines = (line for line in log.splitlines() if not any(known in line for known in _DISPLAY_WARNINGS))
    assert not [line for line in lines if "ERROR" in line or "WARNING" in line], log[:4000]


def grid_as_json(grid):
    """For the script's `arrivals`."""
    west, north = grid.origin
    rows, columns = grid.shape
    return {"west": west, "north": north, "rows": rows, "columns": columns, "spacing": grid.spacing_m}


def decode_floats(text, *shape):
    return np.frombuffer(b64decode(text), "<f4").reshape(shape or -1)


def _isolated_environment(folder):
    """Godot may bring another Mesa than the editor's. Each resizes a shared cache's index, which kills the other."""
    cache = Path(os.environ.get("MESA_SHADER_CACHE_DIR") or platformdirs.user_cache_path(), "mesa-for-godot")
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    return os.environ | homes | {"MESA_SHADER_CACHE_DIR": str(cache)}
