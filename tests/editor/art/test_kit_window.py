"""Importing a kit and browsing it, in the real window."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from pyrelago.editor.features.imports.models.commands import ImportReport
from pyrelago.world import import_models
from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.exchange import models
from pyrelago.world.vegetation.plants import unpack_chunk
from tests.editor.art import kits
from tests.editor.designer import LEFT, PLAIN

CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


def click_tile(designer, name, at=QPoint(60, 60)):  # noqa: B008
    grid = designer.dialog.grid
    index = grid.model().index([entry.name for entry in designer.dialog.plan.entries].index(name))
    grid.scrollTo(index)
    designer.click_on(grid.viewport(), grid.visualRect(index).topLeft() + at)
    return designer.previewed().details


def tick(designer, box):
    designer.click_on(box, QPoint(7, box.height() // 2))


def pick(box, text):
    """A typed letter would be one of the window's keys."""
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


def listed(designer):
    return [entry.name for entry in designer.panel("assets").tiles.entries]


def test_thirty_models_come_in_with_one_drop_and_one_scale_as_one_undo_step(start_editor, tmp_path, monkeypatch):
    kit = tmp_path / "Village"
    for number in range(10):
        kits.write_block(kit / f"Models/house_{number}.glb", 2)
        kits.write_block(kit / f"Models/fences/picket_{number}.glb", 0.25)
        kits.write_block(kit / f"Models/thing_{number}.glb", 3, kits.GREEN)
    kits.write_block(kit / "unwanted.glb")
    kits.write_image(kit / "preview.png", kits.RED)
    (kit / "broken.glb").write_bytes(b"glTF")
    designer = start_editor(kits.saved(tmp_path / "world"))
    session = designer.session
    before = session.world

    begun, stopped = threading.Event(), threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(models, "derive_levels", lambda *arguments: (begun.set(), stopped.wait(60)))
        designer.drop(kit)
        designer.answer("Import")
        designer.qtbot.waitUntil(begun.is_set, timeout=60_000)
        assert designer.editor.viewport_area.loading_screen.title.text() == "Import 32 models"
        designer.press("Esc")
        stopped.set()
        designer.wait()
    assert (session.world, session.document.undo_label) == (before, "")

    designer.drop(kit)
    dialog = designer.previewed()
    assert dialog.height() <= 728
    assert "broken cannot come in" in dialog.warnings.text()
    click_tile(designer, "unwanted", QPoint(15, 15))
    QTest.keyClicks(click_tile(designer, "house_9").burns, "Th")
    dialog.scale.setFocus()
    designer.fill_in(4)
    designer.wait()
    world = session.world
    assert (len(world.prototypes), len(world.prefabs.entries), len(session.document.history.done)) == (10, 20, 1)
    assert {one.traits.height_m for one in world.prototypes} == {12}
    assert {(one.source.use, kits.height_of(world, one.id), one.tags) for one in world.prefabs.entries} == {
        ("building", 8, ("village",)),
        ("prop", 1, ("village", "fences")),
    }
    assert [world.prefabs[id].parts[0].flammability for id in ("house-8", "house-9")] == [0.4, 1]
    report = designer.window.findChild(ImportReport)
    assert "broken.glb cannot be used" in report.text.toPlainText()
    report.close()
    assert len(listed(designer)) == 30
    designer.enter(designer.panel("assets").search, "house")
    assert (len(listed(designer)), listed(designer)[-1]) == (11, "House")
    designer.press("Ctrl+Z")
    assert session.world is before
    assert "House" in listed(designer)


def test_the_dialog_splits_a_pack_and_settles_foliage_vertex_colours_and_textures(start_editor, tmp_path):
    designer = start_editor(kits.saved(tmp_path / "world"))
    sign = kits.write_card(tmp_path / "kit/sign.glb", "../private/paint.png")
    paint = kits.write_image(tmp_path / "private/paint.png", kits.RED)
    designer.press("Ctrl+Shift+I")
    designer.answer("Import")
    assert designer.dialog.feedback.text() == "Add some models first."
    designer.drop(
        kits.write_pack(tmp_path / "kit/pack.glb"),
        kits.write_autumn_tree(tmp_path / "kit/autumn.glb"),
        kits.write_swaying_card(tmp_path / "kit/sway.glb"),
        sign,
        onto=designer.dialog,
    )
    dialog = designer.previewed()
    assert (dialog.split.isVisible(), dialog.split.text()) == (
        True,
        "Split pack.glb into its 3 things: fir, birch, crate",
    )
    tick(designer, dialog.split)

    picture = click_tile(designer, "autumn").picture
    assert picture.close_up.surfaces == {"Cylinder": False, "Cube": True}
    designer.click_on(picture, (picture.pane.center() + QPoint(0, 55)).toPoint())
    assert designer.previewed().details.picture.close_up.wood_texels.max() == 0

    details = click_tile(designer, "sway")
    assert not details.vertex_colours.isChecked()
    assert kits.mean_colour(picture.close_up.picture.texels).argmax() == 1
    tick(designer, details.vertex_colours)
    assert kits.mean_colour(designer.previewed().details.picture.close_up.picture.texels).argmax() == 0

    assert "name its folder with “Look in”" in click_tile(designer, "sign").warnings.text()
    assert dialog.missing.text() == "Not found: paint.png. Look in"
    QTest.keyClicks(dialog.texture_folder.edit, str(paint.parent))
    designer.answer("Import")
    designer.wait()
    world = designer.session.world
    plants = {one.traits.name: one for one in world.prototypes}
    assert [plants[name].traits.height_m for name in ("fir", "birch")] + [kits.height_of(world, "crate")] == [9, 6, 1]
    assert read_lods(plants["autumn"].mesh)[0].leafy.all()
    assert read_lods(plants["sway"].mesh)[0].colours.min() == 0
    assert world.art["kit/textures/paint.png"].read() == paint.read_bytes()

    designer.choose_asset("sign")
    designer.wait()
    source = designer.panel("source")
    assert all(words in source.facts.text() for words in ("art/kit/sign.glb", str(sign), "2 triangles"))
    designer.click_on(source.settings)
    designer.previewed()
    designer.fill_in(3)
    designer.wait()
    assert (kits.height_of(designer.session.world, "sign"), designer.session.document.undo_label) == (6, "Rebuild sign")


@pytest.fixture
def browsing(start_editor, tmp_path):
    kits.write_image(tmp_path / "kit/paint.png", kits.BLUE)
    signs = [kits.write_card(tmp_path / f"kit/sign_{number:02}.glb", "paint.png") for number in range(40)]
    world = import_models(kits.empty_world(), "prop", signs, tags=["town"])
    world = import_models(world, "plant", [kits.write_autumn_tree(tmp_path / "rowan.glb")], tags=["Town", "autumn"])
    world = import_models(world, "prop", [kits.write_card(tmp_path / "poster.glb", "lost.png")])
    designer = start_editor(kits.saved(tmp_path / "world", world))
    designer.press("Ctrl+B")
    designer.wait()
    return designer


def test_the_browser_finds_tags_and_sets_the_burning_of_many_assets_at_once(browsing):
    designer = browsing
    session = designer.session
    browser = designer.panel("assets")
    tiles = browser.tiles
    shown = [tiles.entries[row] for row in tiles.rows_in_view()]
    designer.qtbot.waitUntil(lambda: all(map(tiles.thumbnails.pixmap, shown)), timeout=60_000)
    assert [entry for entry in tiles.entries if tiles.thumbnails.pixmap(entry)] == shown
    image = tiles.thumbnails.pixmap(shown[2]).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    assert kits.mean_colour(np.array(image.constBits()).reshape(-1, 1, 4)) == pytest.approx([0, 0, 255], abs=25)
    designer.choose_asset("poster")
    assert designer.panel("source").missing.text() == "Missing: lost.png"

    designer.enter(browser.search, "TOWN")
    assert (len(listed(designer)), listed(designer)[0]) == (41, "rowan")
    designer.choose_asset("rowan")
    designer.choose_asset("sign-02", SHIFT)
    designer.choose_asset("sign-01", CTRL)
    form = designer.panel("asset")
    assert (form.title.text(), form.isVisible()) == ("3 assets", True)
    pick(form.preset, "Explosive")
    designer.enter(form.all_burning.boxes["blast_m"], 12)
    designer.enter(form.tags, "loud")
    designer.wait()
    world = session.world
    parts = [world.prefabs[f"sign-0{number}"].parts[0] for number in range(3)]
    assert [(part.flammability, part.blast_m) for part in parts] == [(0.8, 12), (0.5, 0), (0.8, 12)]
    assert (world.prototypes[0].traits.combustibility, world.prototypes[0].traits.tags) == (0.8, ("autumn", "loud"))
    labels = [step.label for step in session.document.history.done]
    assert labels == ["Make 3 assets burn like explosive", "Edit 3 assets", "Tag 3 assets"]

    designer.enter(browser.search, "sign")
    pick(browser.tag, "loud (3)")
    assert listed(designer) == ["sign_00", "sign_02"]
    designer.enter(browser.search, "barn")
    assert (listed(designer), "Choose All and Any tag to see 1." in tiles.empty_text) == ([], True)


def test_a_drag_from_the_browser_shows_an_asset_under_the_mouse_and_places_it_in_one_step(browsing):
    designer = browsing
    session = designer.session
    tiles = designer.panel("assets").tiles.viewport()
    tool = designer.editor.toolbox.current
    before = session.world

    def drag(id, *places, before_release=lambda: None):
        pixels = [
            tiles.mapFromGlobal(designer.view.mapToGlobal(designer.pixel(*at))) if at else QPoint() for at in places
        ]
        designer.drag_on(tiles, [designer.asset_tile(id), *pixels], LEFT, PLAIN, before_release)

    for id in ("sign-00", "rowan"):
        drag(id, (60, 60), None)
        drag(id, (60, 60), before_release=lambda: designer.press("Esc"))
    assert session.world is before

    bare = designer.colour_at(60, 59.2)
    changes = []
    drag("sign-00", (60, 60), before_release=lambda: changes.append(abs(designer.colour_at(60, 59.2) - bare).max()))
    drag("rowan", (50, 50), (66, 64))
    (sign,) = session.island.objects.placements
    (plant,) = np.concatenate([unpack_chunk(key, chunk.read()) for key, chunk in session.island.plants.chunks.items()])
    assert changes[0] > 10
    assert (sign.east_m, sign.south_m, plant["x"], plant["z"]) == pytest.approx((60, 60, 66, 64), abs=0.3)
    assert [step.label for step in session.document.history.done] == ["Place sign_00", "Plant rowan"]
    assert designer.editor.toolbox.current is tool

    assert session.selection.items
    designer.editor.panels.show("palette")
    designer.choose_material(2)
    assert (session.selection.material_index, designer.editor.panels.is_current("palette")) == (2, True)
