"""The scripts themselves: their types, and the one that imports into Terrain3D."""

import numpy as np
import pytest

from pyrelago.editor.export.targets import export
from pyrelago.world.plants import placed
from tests.godot.engine import exported, floats, run
from tests.support import planted, rough_world, world_of


def test_every_declaration_has_a_type(tmp_path):
    project = exported(world_of((9, 9)), tmp_path)
    strict = "".join(f"gdscript/warnings/{name}=2\n" for name in ("untyped_declaration", "unused_variable"))
    (project / "override.cfg").write_text(f"[debug]\ngdscript/warnings/directory_rules={{}}\n{strict}")
    scripts = [f"res://{path.relative_to(project).as_posix()}" for path in project.rglob("*.gd")]
    assert len(scripts) > 30
    body = "    result.loaded = given.scripts.map(func(path): return load(path).can_instantiate())"
    assert all(run(project, body, scripts=scripts, bare=True)["loaded"])
    (project / "addons/pyrelago/untyped.gd").write_text("extends Node\nvar count = 0\n")
    with pytest.raises(AssertionError, match="has no static type"):
        run(project, body, scripts=["res://addons/pyrelago/untyped.gd"], bare=True)


STAND_IN = """
extends Node
var region_size
var vertex_spacing
var data = self
var instancer = self
var images
var placed = {}
func import_images(given, _position, _offset, _scale): images = given
func clear_by_mesh(id): placed[id] = []
func add_transforms(id, transforms: Array[Transform3D], _colours, _update): placed[id] += transforms
"""


def test_the_terrain3d_script_reads_its_files_and_makes_the_documented_calls(tmp_path):
    """Terrain3D is native code that Debian does not have, so a script stands in for it."""
    world = planted(rough_world(0, (40, 50)), 1, species=("oak",))
    export(world, tmp_path / "isles", "terrain3d")
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "terrain.gd").write_text(STAND_IN)
    body = """
        var terrain = load("res://terrain.gd").new()
        var importer = load("res://isles/import.gd").new()
        root.add_child(terrain)
        terrain.add_child(importer)
        importer.import_island()
        result.maps = terrain.images.map(func(image): return Marshalls.raw_to_base64(image.get_data()))
        result.set = [terrain.region_size, terrain.vertex_spacing]
        var plant = terrain.placed[0][0]
        result.plant = [plant.origin.x, plant.origin.z, plant.basis.x.x, plant.basis.x.z]
    """
    found, island = run(tmp_path, body), world.island()
    height, control, _ = (floats(data, 256, 256)[:40, :50] for data in found["maps"])
    (plant,) = next(placed(key, chunk.read()) for key, chunk in island.plants.chunks.items())
    assert (height == island.height.read()).all()
    assert (np.unique(island.material.read())[control.view("<u4") >> 27] == island.material.read()).all()
    assert found["set"] == [256, 2]
    assert found["plant"] == pytest.approx(
        [plant["x"], plant["z"], np.cos(plant["turn"]), np.sin(plant["turn"])], abs=1e-4
    )
