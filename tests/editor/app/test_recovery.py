"""Work is not lost: to a kill, a second editor, a git pull, a full disk or an unexpected error."""

import shutil
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.session.autosave.recovery import find_unsaved_work, state_folder
from pyrelago.world import add_island, open_world, paint, save_world
from tests.support import ROCK, ROOT, files_in, rough_world, scenario_at, world_contents, world_of

EDITOR = """
import sys
from PySide6.QtCore import QTimer
from pyrelago.editor.cli import main
from pyrelago.editor.app.window import application
application.prepare_qt()
from pyrelago.editor.app.window.main_window import MainWindow
from pyrelago.world import sculpt

def work(window):
    session = window.editor.session
    if session.document.folder and session.ready and not session.document.modified:
        session.document.edit("Sculpt", sculpt(session.world, "raise", [(50, 50)]))
        QTimer.singleShot(0, lambda: 1 / 0)
    if session.autosave.kept and application.QApplication.activeModalWidget():
        print(application.QApplication.activeModalWidget().text().replace("\\n", " "), flush=True)

def start(window, folder, start=MainWindow.start):
    start(window, folder)
    QTimer(window, interval=100, timeout=lambda: work(window)).start()

MainWindow.start = start
main()
"""
"""The real command, with a hand that makes one edit, and a fault."""


@pytest.fixture
def folder(tmp_path):
    save_world(world_of((100, 100)).with_scenario(scenario_at((9, 9))), tmp_path / "farm")
    return tmp_path / "farm"


def paint_rock(designer, *place):
    designer.press("M")
    designer.choose_material(ROCK)
    designer.click(*place)


def test_an_error_is_rescued_a_second_editor_kept_out_and_after_a_kill_the_work_comes_back(start_editor, folder):
    saved = files_in(folder)
    with subprocess.Popen(
        [sys.executable, "-P", "-c", EDITOR, "open", folder], stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as first:
        try:
            told = first.stdout.readline()
            assert not find_unsaved_work()
            designer = start_editor(folder)
            assert "open in another Pyrelago window" in designer.dialog.text()
            designer.answer("Open a copy")
            assert (designer.session.document.folder, first.poll()) == (None, None)
        finally:
            first.kill()
    (rescue,) = state_folder("rescue").iterdir()
    assert all(words in told for words in ("ZeroDivisionError", "still open", str(rescue)))
    assert all(words in (rescue / "report.txt").read_text() for words in ("ZeroDivisionError", "Last edits: Sculpt"))
    assert open_world(rescue / "world").island().height.value(25, 25) == 15
    assert files_in(folder) == saved

    designer.window.start(None)
    assert "farm, as of" in designer.dialog.text()
    designer.answer("Recover it")
    designer.wait()
    assert (designer.value_at("height", 50, 50), designer.session.document.modified) == (15, True)
    designer.press("Ctrl+S")
    designer.wait()
    assert world_contents(open_world(folder)) == world_contents(open_world(rescue / "world"))
    designer.leave()
    assert not list(state_folder("recovery").iterdir())


def test_untitled_work_is_kept_and_a_failing_autosave_says_so(start_editor, folder):
    designer = start_editor(folder)
    autosave = designer.session.autosave
    notice = designer.editor.notices.label
    designer.window.crash_handler.clock.setInterval(50)
    state_folder("recovery").parent.mkdir(parents=True, exist_ok=True)
    state_folder("recovery").write_text("in the way")
    designer.command("new flat")
    designer.fill_in(200)
    designer.qtbot.waitUntil(lambda: "Autosave is not working" in notice.text())
    state_folder("recovery").unlink()
    designer.wait()
    paint_rock(designer, 100, 100)
    designer.qtbot.waitUntil(lambda: autosave.kept is designer.session.world)
    (manifest,) = state_folder("recovery").glob("*/world.json")
    assert world_contents(open_world(manifest)) == world_contents(designer.session.world)
    assert not notice.isVisible()


def test_a_pull_is_loaded_or_asked_about_and_what_it_took_away_can_still_be_saved(start_editor, tmp_path):
    def pull(world):
        """As another program would, without this one's knowing."""
        shutil.rmtree(tmp_path / "theirs", ignore_errors=True)
        save_world(world, tmp_path / "theirs")
        shutil.rmtree(folder)
        shutil.copytree(tmp_path / "theirs", folder)

    def two(seed):
        return add_island(world_of((100, 100)), rough_world(seed, (40, 40)), name="far")

    save_world(two(1), folder := tmp_path / "farm")
    designer = start_editor(folder)
    session = designer.session
    notice = designer.editor.notices.label
    designer.window.disk_watcher.clock.start(50)
    camera = session.camera
    pull(paint(two(2), "material", "rock", [(20, 20)]))
    designer.qtbot.waitUntil(lambda: "loaded again" in notice.text())
    designer.wait()
    assert (designer.value_at("material", 20, 20), session.camera, session.document.modified) == (ROCK, camera, False)

    paint_rock(designer, 150, 150)
    designer.qtbot.waitUntil(lambda: session.autosave.kept is not None, timeout=20_000)
    pull(two(3))
    assert "Something else has changed" in designer.dialog.text()
    designer.answer("Save mine elsewhere")
    assert designer.dialog.focusWidget().text() == f"{session.document.folder}-copy"
    designer.fill_in(tmp_path / "mine")
    designer.wait()
    mine = open_world(tmp_path / "mine")
    assert (mine.island().material.value(75, 75), world_contents(mine)[0][1]) == (ROCK, world_contents(two(2))[0][1])

    designer.editor.notices.post("")
    (tmp_path / "mine/world.json").write_text("<<<<<<< HEAD\n")
    assert "merge conflict at line 1" in designer.dialog.text()
    assert "has a merge to settle" in notice.text()


def test_a_save_over_a_changed_folder_is_refused_and_offers_to_reload(start_editor, folder):
    designer = start_editor(folder)
    designer.window.disk_watcher.clock.stop()
    paint_rock(designer, 150, 150)
    save_world(paint(open_world(folder), "material", "rock", [(20, 20)]), folder)
    theirs = files_in(folder)
    designer.press("Ctrl+S")
    designer.qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
    assert "Saving would lose that change" in designer.dialog.text()
    designer.answer("Reload, and discard mine")
    designer.wait()
    assert files_in(folder) == theirs
    assert (designer.value_at("material", 20, 20), designer.session.document.modified) == (ROCK, False)


def test_a_save_that_waits_in_line_takes_the_latest_work_to_the_latest_folder(start_editor, folder, tmp_path):
    designer = start_editor(folder)
    gate = threading.Event()
    saved = files_in(folder)
    window = designer.window
    session = designer.session
    window.editor.tasks.run("Exporting", lambda progress: gate.wait(60), lambda _: None, exclusive=False)
    try:
        designer.press("Ctrl+Shift+S")
        designer.fill_in(tmp_path / "copy")
        designer.press("Ctrl+S")
        paint_rock(designer, 150, 150)
        assert not window.editor.is_loading
        designer.press("Ctrl+Q")
        designer.answer("Cancel")
        window.editor.files.open(folder)
        designer.answer("Save")
        assert window.editor.is_loading  # so that no edit is made only to be thrown away
    finally:
        gate.set()
    designer.qtbot.waitUntil(lambda: not window.editor.tasks.busy)
    designer.wait()
    assert (files_in(folder), session.document.folder) == (saved, folder)
    assert open_world(tmp_path / "copy").island().material.value(75, 75) == ROCK


def test_a_save_that_is_cancelled_too_late_is_not_taken_for_another_programs(start_editor, folder):
    designer = start_editor(folder)
    region = folder / "islands/island/material/0_0.npy.zst"
    saved = region.read_bytes()
    paint_rock(designer, 150, 150)
    designer.wait()
    designer.editor.files.save()
    while region.read_bytes() == saved:  # with no turn of the event loop
        time.sleep(0.01)
    designer.editor.tasks.cancel()
    designer.wait()
    designer.press("Ctrl+S")
    designer.wait()
    assert (QApplication.activeModalWidget(), designer.session.document.modified) == (None, False)
