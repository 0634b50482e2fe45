"""Models and images that change on disk while the window is open: the originals, and the world's own art."""

import shutil

from PySide6.QtWidgets import QApplication

from pyrelago.editor.features.imports.originals.watcher import OriginalsWatcher
from pyrelago.world import import_models, open_world
from tests.editor.art import kits
from tests.support import with_placements


def poll(designer, clock, times=3):
    for _ in range(times):
        clock.timeout.emit()
        designer.qtbot.waitUntil(lambda: designer.session.workers.idle, timeout=60_000)
    return designer.editor.notices.label.text()


def test_an_original_that_is_saved_over_comes_in_once_and_never_over_a_teammates(start_editor, tmp_path):
    crate = kits.write_block(tmp_path / "kit/crate.glb")
    sign = kits.write_card(tmp_path / "kit/sign.glb", "paint.png")
    paint = kits.write_image(tmp_path / "kit/paint.png", kits.RED)
    folder = kits.saved(tmp_path / "first")
    designer = start_editor(folder)
    session = designer.session
    clock = designer.editor.component(OriginalsWatcher).clock

    def state():
        return kits.height_of(session.world, "crate"), len(session.document.history.done)

    designer.drop(crate.parent)
    designer.answer("Import")
    designer.wait()
    poll(designer, clock)
    assert state() == (1, 1)
    kits.touch(kits.write_block(crate, 2))
    poll(designer, clock, 1)
    assert state() == (1, 1)  # it may still be being written
    assert poll(designer, clock) == "Brought in the new crate.glb. Undo takes that back."
    assert state() == (2, 2)
    designer.press("Ctrl+Z")
    kits.touch(crate)
    poll(designer, clock)
    assert state() == (1, 1)

    for path in (crate, paint):
        path.write_bytes(path.read_bytes()[:45])
    notice = poll(designer, clock)
    assert all(f"The new {name} was not brought in" in notice for name in ("crate.glb", "paint.png"))
    assert state() == (1, 1)
    kits.write_image(tmp_path / "kit/other.png", kits.BLUE)
    kits.write_card(sign, "other.png")
    kits.write_block(crate, 3)
    poll(designer, clock)
    assert (state(), session.world.prefabs["sign"].source.references) == ((3, 2), ("other.png",))

    designer.press("Ctrl+Shift+S")
    designer.fill_in(folder := tmp_path / "second")
    designer.wait()
    assert not any(bytes(crate.parent) in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    kits.touch(kits.write_block(crate, 4))
    for _ in range(2):  # a version that is discarded comes in again
        designer.editor.files.reload()
        designer.wait()
        poll(designer, clock)
        assert state() == (4, 1)

    kits.write_block(folder / "art/kit/crate.glb", 9)
    designer.editor.files.reload()
    designer.wait()
    for height, answer, expected in ((5, "Keep", (9, 0)), (6, "Replace", (6, 1))):
        kits.touch(kits.write_block(crate, height))
        poll(designer, clock)
        assert "may be a teammate's" in designer.dialog.text()
        designer.answer(answer)
        poll(designer, clock)
        assert (state(), QApplication.activeModalWidget()) == (expected, None)


def test_new_art_in_the_worlds_folder_keeps_the_unsaved_work_and_its_history(start_editor, tmp_path):
    kits.write_block(tmp_path / "kit/crate.glb")
    kits.write_card(tmp_path / "kit/sign.glb", "paint.png")
    world = with_placements(import_models(kits.empty_world(), "prop", [tmp_path / "kit"]), ("crate", 50, 50))
    shutil.rmtree(tmp_path / "kit")
    art = kits.saved(tmp_path / "world", world) / "art/kit"
    designer = start_editor(tmp_path / "world")
    session = designer.session
    document = session.document
    clock = designer.window.disk_watcher.clock

    kits.write_image(art / "paint.png", kits.RED)
    assert poll(designer, clock) == "Loaded the new art/kit/paint.png."
    assert (session.world.prefabs["sign"].source.missing, document.modified) == ((), False)

    designer.press("B")
    designer.choose_asset("crate")
    designer.enter(designer.panel("asset").burning.boxes["flammability"], 0.9)
    designer.click(60, 60)
    designer.editor.notices.post("")
    (art / "crate.glb").write_bytes(b"glTF")
    assert "is shown as it was. art/kit/crate.glb cannot be used" in poll(designer, clock)
    kits.write_block(art / "crate.glb", 5)
    assert poll(designer, clock) == "Loaded the new art/kit/crate.glb."
    assert (session.document, QApplication.activeModalWidget()) == (document, None)

    def state(world):
        return (
            kits.height_of(world, "crate"),
            world.prefabs["crate"].parts[0].flammability,
            world.island().objects.count,
        )

    assert state(session.world) == (5, 0.9, 2)
    designer.press("Ctrl+Z", "Ctrl+Z")
    assert (state(session.world), document.modified, session.world.find_damaged_files()) == ((5, 0.5, 1), False, [])
    designer.press("Ctrl+Y", "Ctrl+Y", "Ctrl+S")
    designer.wait()
    assert state(open_world(tmp_path / "world")) == (5, 0.9, 2)

    designer.drop(kits.write_block(tmp_path / "kit/crate.glb", 6))
    designer.answer("Import")
    designer.wait()
    kits.touch(kits.write_block(art / "crate.glb", 7))
    poll(designer, clock)
    assert "you have changes here that are not saved" in designer.dialog.text()
    designer.answer("Decide later")
    assert kits.height_of(session.world, "crate") == 6
