"""Settling merges in the real window, with real git."""

import re
import shutil

import pytest
from PySide6.QtWidgets import QApplication

import pyrelago.world as api
from pyrelago.editor.features.changes.tracker import ChangeTracker
from pyrelago.editor.features.merge.background import BaseKeeper, PreviewWatcher
from pyrelago.editor.features.merge.questions import MergeQuestions
from pyrelago.editor.scene.drawables import MapPins
from pyrelago.world.version_control.git.unsaved import UnsavedEdits, UnsavedMerge, keep_edited_files
from tests.git import Team
from tests.support import files_in
from tests.world.version_control.levels import HARD, differences, level

CLASH, MINE_ONLY, THEIRS_ONLY = (200, 200), (400, 100), (100, 400)


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path / "team", level())


def painted(world, material, *places):
    for place in places:
        world = api.paint(world, "material", material, [place], HARD)
    return world


def mine(world):
    return painted(world, "snow", CLASH, MINE_ONLY)


def theirs(world):
    return painted(world, "heather", CLASH, THEIRS_ONLY)


def materials(world):
    island = world.island()
    cells = (island.grid.cell_at(*place) for place in (CLASH, MINE_ONLY, THEIRS_ONLY))
    return [world.palette[island.material.value(*cell)].name for cell in cells]


def watch(designer, until):
    clock = designer.window.disk_watcher.clock
    clock.start(20)
    designer.qtbot.waitUntil(lambda: bool(until()), timeout=30_000)
    clock.stop()
    designer.wait()


def test_a_stopped_merge_is_settled_on_the_map(start_editor, team):
    def with_bales(world, east_m):
        bales = [api.Placement(name=f"bale-{n}", prefab="hay", east_m=east_m, south_m=9 * n) for n in range(30)]
        return api.place_objects(world, bales, island="far")

    team.save(lambda world: with_bales(world, 50))
    team.commit()
    team.diverge(lambda world: with_bales(mine(world), 60), lambda world: with_bales(theirs(world), 70))
    assert not team.merge()
    stopped = files_in(team.folder)
    designer = start_editor(team.folder)
    session = designer.session
    panel = designer.panel("merge")
    questions = session.extension(MergeQuestions)
    assert panel.isVisible()
    assert (panel.status.text(), panel.finish.isEnabled()) == ("Open questions: 31 of 31", False)
    assert session.island.name == "far"

    designer.click_on(panel.later)
    card = panel.cards[-1]
    designer.click_on(card.message)
    designer.wait()
    assert session.camera.target[::2] == pytest.approx(CLASH, abs=8)
    for side, material in (("theirs", "heather"), ("mine", "snow"), ("theirs", "heather")):
        designer.click_on(card.buttons[side])
        designer.wait()
        assert materials(session.world) == [material, "snow", "heather"]
        assert card.buttons[side].isChecked()

    preview = session.world
    questions.current_key = ""
    designer.click(*card.question.place)
    assert questions.current_key == card.question.key
    designer.press("Ctrl+S", "Del")
    with pytest.raises(api.InputError, match="preview"):
        session.document.edit("Paint", mine(preview))
    assert (session.world, QApplication.activeModalWidget()) == (preview, None)
    designer.click_on(panel.leave)
    designer.wait()
    assert (session.is_previewing, panel.isVisible(), files_in(team.folder)) == (False, False, stopped)
    assert "Open it again" in designer.editor.notices.label.text()

    designer.drop(team.folder)
    designer.qtbot.waitUntil(panel.isVisible, timeout=30_000)
    designer.wait()
    questions.go_to(questions.questions[-1])
    designer.wait()
    for button in (panel.cards[-1].buttons["theirs"], panel.all_mine, panel.finish):
        designer.click_on(button)
    designer.wait()
    assert designer.dialog.text().endswith("git commit")
    designer.answer("OK")
    assert team.git("ls-files", "--unmerged").stdout == ""
    assert (session.document.folder, session.is_previewing) == (team.folder, False)
    assert materials(session.world) == ["heather", "snow", "heather"]
    assert session.world.island("far").objects.by_name["bale-7"].east_m == 60


def test_unsaved_work_is_merged_after_a_pull_that_stops_and_after_a_refused_save(start_editor, team):
    team.diverge(lambda world: painted(world, "moss", (300, 300)), theirs)
    designer = start_editor(team.folder)
    session = designer.session
    own = session.document
    own.edit("Paint", mine(session.world))
    assert not team.merge()
    watch(designer, QApplication.activeModalWidget)
    designer.answer("Merge")
    designer.wait()
    panel = designer.panel("merge")
    session.autosave.check()
    designer.wait()
    assert (panel.cards, session.is_previewing, session.autosave.kept) == ([], True, own.world)
    assert "unsaved work is not shown" in panel.about.text()
    assert not any(button.isVisible() for button in (panel.all_mine, panel.all_theirs, panel.repair_all))
    designer.click_on(panel.finish)
    designer.wait()
    designer.answer("OK")
    team.commit()
    (card,) = panel.cards
    designer.click_on(card.buttons["mine"])
    designer.click_on(panel.finish)
    designer.wait()
    assert (materials(session.world), session.document.modified) == (["snow", "snow", "heather"], True)
    assert team.changed_paths() == []
    designer.press("Ctrl+S")
    designer.wait()
    assert team.changed_paths() == ["islands/island/material/0_0.npy.zst"]

    # Git has never seen this base, and another program replaces its file.
    expected = painted(painted(api.open_world(team.folder), "moss", (40, 440)), "snow", (440, 40))
    session.document.edit("Paint", painted(session.world, "moss", (40, 440)))
    designer.qtbot.waitUntil(lambda: not designer.editor.component(BaseKeeper).timer.isActive())
    designer.wait()
    other = shutil.copytree(team.folder, team.top.parent / "other")
    api.save_world(painted(api.open_world(other), "snow", (440, 40)), other)
    shutil.copytree(other / "islands", team.folder / "islands", dirs_exist_ok=True)
    designer.press("Ctrl+S")
    designer.wait()
    assert designer.dialog.defaultButton().text() == "&Merge"
    designer.answer("Merge")
    designer.wait()
    (pulled,) = session.extension(ChangeTracker).last_pull.drawn.changes
    assert pulled.place == pytest.approx((440, 40), abs=8)
    assert "not saved yet" in designer.editor.notices.label.text()
    designer.press("Ctrl+S")
    designer.wait()
    assert differences(api.open_world(team.folder), expected) == []


def test_a_pin_follows_its_object_and_the_preview_ends_when_the_merge_is_aborted(start_editor, team):
    def moved(east_m):
        return lambda world: api.move_objects(world, ["hay-1"], east_m=east_m, island="island")

    team.diverge(moved(100), moved(-200))
    designer = start_editor(team.folder)
    session = designer.session
    own = session.document
    designer.press("Ctrl+Shift+D")
    assert not team.merge()
    watch(designer, lambda: session.is_previewing)
    assert "finish the merge" in designer.panel("changes").status.text()
    questions = session.extension(MergeQuestions)
    (card,) = designer.panel("merge").cards
    for side, place in (("mine", (400, 780)), ("theirs", (100, 780))):
        designer.click_on(card.buttons[side])
        designer.wait()
        (pin,) = session.scene().find(MapPins).pins
        assert (pin.x, pin.z) == place
        assert session.camera.target[::2] == pytest.approx(place, abs=8)

    polls = []
    clock = designer.editor.component(PreviewWatcher).clock
    clock.timeout.connect(lambda: polls.append(1))
    clock.start(20)
    team.git("update-index", "--force-write-index")
    designer.qtbot.waitUntil(lambda: len(polls) > 15)
    assert not questions.open
    team.git("merge", "--abort")
    designer.qtbot.waitUntil(lambda: not session.is_previewing, timeout=30_000)
    assert session.document is own
    assert "answers are dropped" in designer.editor.notices.label.text()


def test_a_merge_that_is_put_off_is_not_forgotten_and_one_with_nothing_keeps_the_undo_steps(start_editor, team):
    team.diverge(lambda world: world, theirs)
    designer = start_editor(team.folder)
    session = designer.session
    watcher = designer.window.disk_watcher
    merge = designer.editor.actions["merge"].trigger
    session.document.edit("Paint", painted(session.world, "snow", MINE_ONLY))
    merge()
    designer.wait()
    assert session.document.undo_label == "Paint"
    assert "nothing to merge" in designer.editor.notices.label.text()

    assert team.merge()
    watch(designer, QApplication.activeModalWidget)
    designer.answer("Decide later")
    assert "File ▸ Merge with the folder" in watcher.notice
    merge()
    designer.wait()
    assert (materials(session.world), watcher.notice) == (["heather", "snow", "heather"], "")


def test_the_base_comes_from_git_and_without_it_nothing_is_merged(team):
    team.save(lambda world: painted(world, "moss", (300, 300)))
    team.commit()
    team.diverge(lambda world: world, theirs)
    base = api.open_world(team.folder)
    stamp = base.provenance.stamp(team.folder)
    edited = painted(api.open_world(team.folder), "snow", MINE_ONLY)
    assert team.merge()
    pulled = api.open_world(team.folder)
    (team.top / ".git").rename(team.top / "hidden")
    for known in (base, None):
        with pytest.raises(api.InputError, match="Nothing has been changed"):
            UnsavedMerge(UnsavedEdits(edited, known, stamp), pulled, team.folder)
    (team.top / "hidden").rename(team.top / ".git")
    for known in (None, base):
        outcome = UnsavedMerge(UnsavedEdits(edited, known, stamp), pulled, team.folder).outcome({})
        assert (materials(outcome.world), outcome.questions) == (["heather", "snow", "heather"], [])


def test_the_base_of_an_edited_region_is_kept_where_there_is_no_git(tmp_path):
    folder = tmp_path / "level"
    start = painted(level(), "moss", (300, 300))
    api.save_world(start, folder)
    api.save_world(theirs(start), tmp_path / "theirs")
    base = api.open_world(folder)
    edited = painted(api.open_world(folder), "snow", MINE_ONLY)
    keep_edited_files(base, edited)
    shutil.copytree(tmp_path / "theirs", folder, dirs_exist_ok=True)
    outcome = UnsavedMerge(UnsavedEdits(edited, base, None), api.open_world(folder), folder).outcome({})
    assert materials(outcome.world) == ["heather", "snow", "heather"]


def test_markers_that_raise_no_question_go_in_one_click_and_are_an_error_without_the_feature(start_editor, team):
    file = team.folder / "world.json"
    text = file.read_text()
    line = next(line for line in text.splitlines(keepends=True) if '"gpu_gb"' in line)
    changed = re.sub("[0-9.]+", "3.5", line)
    file.write_text(text.replace(line, f"<<<<<<< HEAD\n{line}||||||| base\n{line}=======\n{changed}>>>>>>> theirs\n"))
    designer = start_editor(team.folder)
    designer.click_on(designer.panel("merge").finish)
    designer.wait()
    designer.answer("OK")
    assert (designer.session.is_previewing, api.open_world(team.folder).budgets.gpu_gb) == (False, 3.5)

    designer.editor.files.merger = None
    file.write_text("<<<<<<< HEAD\n")
    designer.editor.files.open(team.folder)
    assert "merge conflict at line 1" in designer.dialog.text()


def test_a_fresh_clone_gets_its_overviews_and_its_faults_are_named_and_then_the_window_rests(start_editor, team):
    def with_island(name):
        return lambda world: api.add_island(world, api.flat_world(200, spacing_m=8), name=name)

    team.diverge(with_island("cove"), with_island("bay"))
    assert team.merge()
    clone = team.top.parent / "clone"
    team.git("clone", "--quiet", ".", clone)
    assert not (clone / "level/cache").exists()
    designer = start_editor(clone / "level")
    assert "overlaps" in designer.editor.notices.label.text()

    def overviews(folder):
        return {path.relative_to(folder) for path in folder.glob("cache/*/*.overview")}

    watch(designer, lambda: overviews(clone / "level") >= overviews(team.folder) > set())
    assert team.git("-C", clone, "status", "--porcelain").stdout == ""
    events = []
    polls = []
    designer.editor.viewport.drawn.connect(lambda: events.append("drawn"))
    designer.editor.tasks.changed.connect(lambda: events.append("busy"))
    designer.session.view_changed.connect(lambda: events.append("view"))
    designer.window.disk_watcher.clock.timeout.connect(lambda: polls.append(1))
    watch(designer, lambda: len(polls) > 10)
    assert [event for event in events if event != "drawn"] == []
    assert len(events) <= 1  # `wait` itself draws once
