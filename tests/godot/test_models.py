"""A designer's own meshes, in real Godot."""

import pytest

from pyrelago.world import Placement, import_model, place_objects, scatter
from tests.godot.engine import export_project, run_script
from tests.mesh_files import write_shed, write_spike
from tests.support import world_of

BOXES = """
    await camera_at(Vector3(40, 20, 40))
    var sized = func(node):
        var box = node.multimesh.mesh.get_aabb()
        return [box.position.y, box.size.x, box.size.y, box.size.z, node.visibility_range_begin]
    result.plant = sized.call(level.scenery.plants.chunks.values()[0].get_child(0))
    result.shed = level.scenery.props.get_children().map(sized)
"""


def test_an_imported_plant_and_building_stand_at_their_size_with_a_coarser_level(tmp_path):
    world = import_model(
        import_model(world_of((40, 40)), "plant", write_spike(tmp_path / "spike.glb")),
        "building",
        write_shed(tmp_path / "shed.glb"),
    )
    world = scatter(
        place_objects(world, [Placement(name="shed", prefab="shed", east_m=9, south_m=9)]), {"spike": 1}, [(40, 40)]
    )
    found = run_script(export_project(world, tmp_path / "game"), BOXES)
    assert found["plant"] == pytest.approx([0, 0.2, 2, 0.2, 0], abs=1e-3)
    assert found["shed"] == [pytest.approx([0, 7, 3.4, 5, from_m], abs=2e-3) for from_m in (0, 200)]
