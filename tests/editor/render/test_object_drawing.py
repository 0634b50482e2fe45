"""Scaled, tilted, selected and hidden objects: their pixels, what a ray hits, and what dragging them costs."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from pyrelago.editor.app.session.still import still_scene
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.walk.simulation import camera_behind, clearance_test
from pyrelago.editor.render.quality import QualityGovernor
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.picking import pick_object
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.editor.scene.walker import Walker
from pyrelago.world import import_model, move_objects, remove_objects, save_world
from pyrelago.world.assets.prefab import Part, Piece, Prefab
from pyrelago.world.core.arrays import polygon_contains
from pyrelago.world.edits.objects.placing import change_objects
from pyrelago.world.model.document import Document
from pyrelago.world.objects import parts
from pyrelago.world.objects.poses import corner_offsets
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.designer import LEFT, PLAIN
from tests.mesh_files import GltfBuilder, box, coloured_material
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of

GROUND_M = 10
FACES = np.array([(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)])
VIEW = ScenarioView(target=(100, 16, 100), distance_m=70, bearing_deg=20, pitch_deg=30)
ASKEW = {
    "turn_deg": 35,
    "pitch_deg": 25,
    "roll_deg": -40,
    "scale": 2,
    "stretch": (1.5, 0.75, 1),
    "slant": (0.3, -0.2),
    "lift_m": 12,
}
SLAB = one_part_prefab("slab", (4, 2, 6), pieces=[Piece(size=(4, 2, 6), colour="#ff0000")])
SHELF = Prefab(
    id="shelf",
    name="Shelf",
    parts=[
        Part(id="leg", size=(1, 3, 1)),
        Part(
            id="top",
            at=(0, 3, 0),
            size=(4, 2, 6),
            held_by=["leg"],
            pieces=[SLAB.parts[0].pieces[0].replace(at=(0, 3, 0))],
        ),
    ],
)


def rock(side=100, **options):
    return world_of((side, side), material=ROCK, **options).with_scenario(scenario_at(view=VIEW))


def is_red(picture):
    return picture[..., 0] > 2 * picture[..., 1:].max(2)


def is_outline(picture):
    return abs(picture - (131, 217, 255)).max(2) < 45


def silhouette(designer, name):
    """The pixels inside any face of an object's box."""
    session = designer.session
    placement = session.island.objects.by_name[name]
    corners = corner_offsets([placement], session.world.prefabs)[0] + (
        placement.east_m,
        GROUND_M + placement.lift_m,
        placement.south_m,
    )
    size = designer.view.width(), designer.view.height()
    faces = session.camera.pixels(corners, size)[FACES]
    return np.any([polygon_contains(face, *np.indices(size) + 0.5).T for face in faces], axis=0)


def change(designer, name, **changes):
    session = designer.session
    changed = session.island.objects.by_name[name].replace(**changes)
    session.document.edit("Change", change_objects(session.world, session.island, [changed]))


def test_objects_are_drawn_picked_outlined_and_hidden_as_they_stand(start_editor, tmp_path, monkeypatch):
    from pyrelago.editor.render.gl.calls import gl

    brick = GltfBuilder().node(box((-2, 0, -3), (2, 2, 3)), material=coloured_material(1, 0, 0))
    trimesh.creation.icosphere(4, radius=0.5).export(tmp_path / "ball.glb")
    world = import_model(rock(), "prop", brick.write(tmp_path / "brick.glb"))
    world = import_model(world, "prop", tmp_path / "ball.glb")
    world = with_placements(world, ("slab", 85, 100), ("brick", 115, 100), ("ball", 100, 115), prefabs=[SLAB, SHELF])
    save_world(world, tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    session = designer.session
    size = designer.view.width(), designer.view.height()
    designer.press("V")
    names = "slab-1", "brick-1"

    for name in names:
        change(designer, name, **ASKEW)
    askew = designer.picture()
    expected = silhouette(designer, "slab-1") | silhouette(designer, "brick-1")
    assert (is_red(askew) & expected).sum() > 0.97 * (is_red(askew) | expected).sum()
    pixels = np.argwhere(expected | np.roll(expected, 25, 0) | np.roll(expected, -25, 1))[::150]
    pointers = (Pointer((x + 0.5, y + 0.5), size, session.camera, session.ground) for y, x in pixels.tolist())
    hits = [designer.editor.toolbox.current.object_under(pointer) is not None for pointer in pointers]
    assert hits == expected[*pixels.T].tolist()

    # A ball of 1 m is 10 pixels wide, and has all its 5,120 triangles once it is scaled up.
    vertex_counts = []
    draw = gl.DrawArraysInstanced
    monkeypatch.setattr(gl, "DrawArraysInstanced", lambda *call: (vertex_counts.append(call[2] * call[3]), draw(*call)))
    for scale, is_fine in ((1.5, False), (9, True), (1, False)):
        change(designer, "ball-1", scale=scale)
        designer.wait()
        vertex_counts.clear()
        designer.picture()
        assert (max(vertex_counts) >= 3 * 5120) == is_fine

    # Hidden objects leave the very picture, shadows and all, that removed ones do, and come back as they were.
    session.selected_items.set_flag("hidden", map(SelectedObject, names), True)
    hidden = designer.picture()
    assert (hidden - askew)[~expected].min(1).max() > 20
    session.selected_items.set_flag("hidden", map(SelectedObject, names), False)
    session.document.edit("Remove", remove_objects(session.world, names))
    assert abs(designer.picture() - hidden).max() < 3
    session.document.undo()
    assert abs(designer.picture() - askew).max() < 3

    # A click goes through what is locked or hidden, to what is under it.
    change(designer, "brick-1", east_m=85, lift_m=15)
    y, x = np.argwhere(silhouette(designer, "slab-1") & silhouette(designer, "brick-1")).mean(0).astype(int).tolist()
    for flag, is_set, clicked in (("locked", False, "brick-1"), ("locked", True, "slab-1"), ("hidden", True, "slab-1")):
        session.selection.select(None)
        session.selected_items.set_flag(flag, [SelectedObject("brick-1")], is_set)
        QTest.mouseClick(designer.view, LEFT, PLAIN, QPoint(x, y))
        assert session.selection.selected.name == clicked
        session.selected_items.set_flag(flag, [SelectedObject("brick-1")], False)
    session.document.undo()

    # Every selected object is outlined, even one that is far less than a pixel wide, and the clicked part stands out.
    session.view_options.set_handles("")
    session.selection.select_many(map(SelectedObject, names))
    selected = designer.picture()
    for name in names:
        inside = silhouette(designer, name)
        assert is_outline(selected)[np.roll(inside, 1, 1) & ~inside].mean() > 0.8
    session.selection.select(SelectedObject("slab-1", "slab"))
    blues = [picture[silhouette(designer, "slab-1"), 2].mean() for picture in (askew, selected, designer.picture())]
    assert np.diff(blues).min() > 15
    session.set_camera(session.camera.focused(np.array([100, GROUND_M, 115]), 2500))
    around = slice(size[1] // 2 - 4, size[1] // 2 + 5), slice(size[0] // 2 - 4, size[0] // 2 + 5)
    for thing, is_outlined in ((None, False), (SelectedObject("ball-1"), True)):
        session.selection.select(thing)
        assert (is_outline(designer.picture())[around].sum() >= 6) == is_outlined

    # Without its leg, a shelf's top lies low on the ground, though it stood high, or partly under the ground.
    session.set_camera(Camera.from_view(ScenarioView(target=(100, 12, 100), distance_m=60, pitch_deg=0)))
    for pose in (ASKEW, {"scale": 2, "pitch_deg": 90}):
        fallen = with_placements(rock(), ("shelf", 100, 100, pose | {"missing": ["leg"]}), prefabs=[SHELF])
        session.document.edit("Shelf", session.world.with_objects(session.island, fallen.island().objects))
        rows = np.flatnonzero(is_red(designer.picture()).any(1))
        highest, ground = (session.camera.pixel((100, GROUND_M + up_m, 100), size)[1] for up_m in (5, 0))
        assert highest < rows.min() < ground - 5
        assert rows.max() == pytest.approx(ground, abs=12)


def test_a_step_of_a_drag_takes_the_same_work_among_many_objects_as_among_few(start_editor, tmp_path, monkeypatch):
    from pyrelago.editor.render.gl.calls import gl

    dragged = [f"slab-{number + 1}" for number in range(20)]
    brick = GltfBuilder().node(box((-1, 0, -1), (1, 1, 1))).write(tmp_path / "brick.glb")

    def crowded(side):
        spots = [(80 + 5 * (number % 5), 90 + 7 * (number // 5)) for number in range(len(dragged))]
        others = [("brick", 200 + 3 * x, 3 * z, {"group": f"row {z}"}) for x in range(side) for z in range(side)]
        world = import_model(rock(400), "prop", brick)
        world = with_placements(world, *(("slab", *spot) for spot in spots), *others, prefabs=[SLAB])
        world = with_placements(world, ("brick", 100, 120, {"name": "imported"}))
        return world.with_scenario(scenario_at({"on": "slab-1"}, view=VIEW))

    save_world(crowded(1), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    session = designer.session
    designer.press("V")
    uploaded_bytes = []
    built_parts = []
    upload = gl.BufferSubData
    with_rows = parts._with_rows
    place_rows = parts._place_rows
    monkeypatch.setattr(gl, "DrawArraysInstanced", lambda *call: None)  # without a GPU that alone takes seconds
    monkeypatch.setattr(QualityGovernor, "record_frame", lambda *call: None)  # a new quality would list all afresh
    monkeypatch.setattr(gl, "BufferSubData", lambda *call: (uploaded_bytes.append(call[2]), upload(*call)))
    monkeypatch.setattr(parts, "_with_rows", lambda *call: (built_parts.append(len(call[0])), with_rows(*call))[1])
    monkeypatch.setattr(parts, "_place_rows", lambda *call: (built_parts.append(len(call[1])), place_rows(*call))[1])

    def step_costs(world):
        session.open(Document(world, disposable=True))
        designer.wait()
        session.selection.select_many(map(SelectedObject, [*dragged, "imported"]))
        designer.wait()
        start = designer.pixel(80, 111)
        QTest.mousePress(designer.view, LEFT, PLAIN, start)
        QTest.mouseMove(designer.view, start + QPoint(20, 0))
        designer.picture()
        with session.workers.paused(), designer.looking():
            QTest.mouseMove(designer.view, start + QPoint(30, 0))
            designer.view.grabFramebuffer()  # the first frame in motion lists what casts its coarser shadows
            uploaded_bytes.clear()
            built_parts.clear()
            tracemalloc.start()
            QTest.mouseMove(designer.view, start + QPoint(40, 0))
            designer.view.grabFramebuffer()
            costs = sum(uploaded_bytes), sum(built_parts), tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert len(session.island.objects.changed_since(world.island().objects)) == len(dragged) + 1
        designer.editor.input.cancel()
        return np.array(costs)

    few = step_costs(crowded(10))
    many = step_costs(crowded(90))
    assert few.min() > 0
    assert (many < 1.2 * few).all(), (few, many)


def test_the_walker_and_its_camera_pass_under_what_leans_and_rays_find_what_has_moved():
    pole = one_part_prefab("pole", (1, 20, 1))
    field = [("pole", 150 + 2 * x, 2 * z) for x in range(20) for z in range(40)]
    world = with_placements(rock(origin=(1000, 0)), ("pole", 50, 50, {"roll_deg": -45}), *field, prefabs=[pole])
    world = move_objects(world, ["pole-2"], east_m=-50, south_m=100, scale=3)
    scene = still_scene(world, scenario_at(), 0)

    # The pole leans east, and is as high as it is far from its foot.
    is_clear = clearance_test(scene, 1055, 50, 10)
    assert [is_clear(1050 + east_m, 50) for east_m in (-2, 1, 2, 4, 12)] == [True, False, False, True, True]
    assert is_clear(1051, 51)
    under = Walker((1060, 47), bearing_deg=0, pitch_deg=0)
    assert camera_behind(under, scene).distance_m == pytest.approx(5.5)
    assert camera_behind(replace(under, position=(1051, 47)), scene).distance_m == pytest.approx(3 - 0.5 - 0.3)

    def height_hit_m(east_m, south_m):
        hit = pick_object(scene, (np.array([1000.0 + east_m, 500, south_m]), np.array([0.0, -1, 0])), None)
        return hit and round(hit.height_m, 3)

    assert height_hit_m(60, 50) == pytest.approx(10 + 0.5 * 2**0.5, abs=1e-3)
    assert [height_hit_m(*place) for place in ((101.4, 100), (101.6, 100), (150, 0))] == [60, None, None]
    assert {height_hit_m(east_m, south_m) for _, east_m, south_m in field[1::37]} == {20}


def test_a_ray_passes_through_the_empty_part_of_a_bulky_models_box(tmp_path):
    """The church has a nave 3 m high and a tower of 12 m at its west end. Turned half round, the tower is east."""
    church = GltfBuilder().node(box((-4, 0, -2), (4, 3, 2))).node(box((-4, 3, -2), (-2, 12, 2)))
    world = import_model(rock(), "prop", church.write(tmp_path / "church.glb"))
    places = ("church", 50, 50, {"turn_deg": 180, "scale": 1.5}), ("slab", 47, 40, {"lift_m": 9})
    scene = still_scene(with_placements(world, *places, prefabs=[SLAB]), scenario_at(), 0)

    def hit(east_m, height_m, margin_m=0):
        found = pick_object(
            scene, (np.array([east_m, GROUND_M + height_m, 99.0]), np.array([0.0, 0, -1])), None, margin_m
        )
        return found and scene.parts.id(found.object)

    assert [hit(47, 4.4), hit(47, 4.6), hit(53.1, 17), hit(52.9, 17)] == ["church-1", None, "church-1", None]
    assert (hit(47, 10), hit(47, 10, margin_m=0.3)) == ("slab-1", "church-1")
