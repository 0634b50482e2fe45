"""The Changes panel and overlay, over a real repository."""

import numpy as np

from pyrelago.editor.features.changes import plugin
from pyrelago.editor.features.changes.overlays import CHANGES_OVERLAY
from pyrelago.editor.features.changes.pulls import compare_pull
from pyrelago.editor.render.overlays.legends import legends_for
from pyrelago.world import Brush, Survives, Variation, Zone, open_world, paint, put_zone, save_world, sculpt
from pyrelago.world.core.progress import no_progress
from tests.git import Team
from tests.support import scenario_at, world_of

RAISED = 0xFF, 0x9D, 0x2E


def rows(widget):
    return [widget.item(index).text() for index in range(widget.count())]


def raised_pixels(designer):
    return int((np.abs(designer.picture() - RAISED).max(2) < 12).sum())


def test_the_list_and_the_overlay_follow_edits_commits_and_pulls(start_editor, tmp_path, monkeypatch):
    monkeypatch.setattr(plugin, "_POLL_INTERVAL_MS", 300)
    world = put_zone(world_of((300, 100)), Zone(name="camp", points=[(150, 20), (180, 20), (180, 50)]))
    raid = scenario_at((20, 20), name="raid", rules=[Survives(place="camp")], variation=Variation(runs=1))
    save_world(world.with_scenario(raid), tmp_path / "level")
    designer = start_editor(tmp_path / "level")
    session = designer.session
    wait_until = designer.qtbot.waitUntil
    height = designer.view.height()
    designer.press("Ctrl+Shift+D")
    panel = designer.panel("changes")
    designer.wait()
    assert "not in a git repository" in panel.status.text()
    assert [legend.title for legend in legends_for(session.scene())] == ["No commit to compare with"]

    team = Team(tmp_path)
    team.commit()
    wait_until(lambda: panel.status.text() == "Nothing has changed.", timeout=20_000)
    assert raised_pixels(designer) == 0
    edited = sculpt(session.world, "raise", [(60, 400)], Brush(size_m=40), metres=4)
    session.document.edit("Edit", paint(edited, "material", "rock", [(0, 100), (100, 100), (100, 0)], Brush(size_m=20)))
    designer.wait()
    assert [text.split(" over")[0] for text in rows(panel.list)] == [
        "Ground raised by up to 4 m",
        "Paint changed from dry-grass to rock",
    ]
    designer.click_on(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).center())
    assert np.hypot(*(np.array(session.camera.target)[::2] - (60, 400))) < 3
    assert raised_pixels(designer) > 100
    assert [name for name, _ in legends_for(session.scene())[0].swatches] == ["raised", "paint"]
    designer.click_on(panel.burn)
    designer.wait()
    assert rows(panel.fire_list)[1].startswith("Now holds: camp survives")

    designer.press("Ctrl+S")
    designer.wait()
    team.commit()
    wait_until(lambda: panel.status.text() == "Nothing has changed.", timeout=20_000)
    assert not panel.fire_list.isVisible()
    designer.press("Ctrl+Shift+D")
    assert not session.view_options.shows(CHANGES_OVERLAY)
    wait_until(lambda: designer.view.height() >= height)

    team.git("checkout", "--quiet", "-b", "theirs")
    team.save(lambda world: sculpt(world, "raise", [(60, 400)], Brush(size_m=40), metres=2))
    team.commit()
    team.git("checkout", "--quiet", "main")
    team.git("pull", "--quiet", "--ff-only", ".", "theirs")
    designer.window.disk_watcher.clock.start(50)
    wait_until(lambda: "Ground raised by up to 2 m" in designer.editor.notices.label.text(), timeout=20_000)
    designer.window.disk_watcher.clock.stop()
    designer.wait()
    designer.press("Ctrl+Shift+D")
    assert raised_pixels(designer) > 100
    assert (panel.versions.currentText(), len(rows(panel.list))) == ("In the last pull", 1)
    panel.versions.activated.emit(0)
    assert (raised_pixels(designer), panel.status.text()) == (0, "Nothing has changed.")


def test_what_a_pull_has_replaced_is_read_from_git_and_uncommitted_work_is_not_laid_to_it(tmp_path):
    team = Team(tmp_path, world_of((300, 100)))
    team.diverge(
        lambda world: sculpt(world, "lower", [(60, 570)], Brush(size_m=20), metres=1),
        lambda world: sculpt(world, "raise", [(60, 60)], Brush(size_m=20), metres=2),
    )
    team.save(lambda world: paint(world, "material", "rock", [(20, 20)]))
    before = open_world(team.folder)
    team.git("pull", "--quiet", "--rebase", "--autostash", ".", "theirs")
    (change,) = compare_pull(before, open_world(team.folder), team.folder, no_progress).drawn.changes
    assert change.text.startswith("Ground raised by up to 2 m")
