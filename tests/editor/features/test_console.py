"""The Python console, typed into in the real window."""

import re
import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pyrelago.world import save_world, sculpt
from tests.support import GRASS, world_of


@pytest.fixture
def designer(start_editor, tmp_path):
    save_world(world_of((150, 150)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.press("F12")
    return designer


def type_in(designer, *lines):
    for line in lines:
        QTest.keyClicks(QApplication.focusWidget(), line)
        designer.press("Return")


def run(designer, *lines):
    """Return what the statement prints."""
    log = designer.panel("console").log
    log.clear()
    type_in(designer, *lines)
    designer.qtbot.waitUntil(designer.editor.is_idle, timeout=60_000)
    printed = log.toPlainText().splitlines()
    return "\n".join(line for line in printed if not line.startswith((">>> ", "... ")))


def test_each_statement_that_assigns_a_world_is_one_undo_step(designer):
    (example,) = re.findall(r"world = .*", designer.panel("console").log.toPlainText())
    assert run(designer, example) == ""
    assert designer.value_at("height", 200, 200) == 20
    loop = "for x in (50, 120):", "world = paint(world, 'material', 'rock', [(x, 50)])", "print(x, flush=True)", ""
    assert run(designer, *loop) == "50\n120"
    assert run(designer, "world.island(island).grid.spacing_m") == "2.0"
    history = designer.session.document.history
    assert [step.label[:16] for step in history.done] == ["Console: sculpt(", "Console: for x i"]

    designer.press("Ctrl+Z")
    assert (designer.value_at("material", 120, 50), designer.value_at("height", 200, 200)) == (GRASS, 20)
    designer.press("Ctrl+Z")
    assert not designer.session.document.modified
    assert run(designer, "world = world.with_settings()", "") == ""
    assert designer.value_at("height", 200, 200) == 10


def test_a_statement_that_fails_changes_nothing(designer):
    printed = run(designer, "world = sculpt(world, 'raise', [(9, 9)]); 1 / 0")
    assert (printed.count('File "'), printed.splitlines()[-1]) == (1, "ZeroDivisionError: division by zero")
    assert run(designer, "world = 3") == "`world` must stay a World, but its type is now int."
    assert run(designer, "sculpt(world, 'melt', [])").startswith("There is no way to sculpt called 'melt'.")
    assert "SyntaxError" in run(designer, "1 +* 2")
    assert "SystemExit" in run(designer, "raise SystemExit")
    assert run(designer, "input()") == run(designer, "breakpoint()") != ""
    assert run(designer, "print('<b>bold</b>')") == "<b>bold</b>"
    assert (run(designer, "world"), designer.session.document.modified) == ("<World with the islands island>", False)


def test_esc_stops_an_endless_loop_and_an_edit_made_meanwhile_is_not_lost(designer):
    type_in(designer, "while True: print('again')")
    log = designer.panel("console").log
    designer.qtbot.waitUntil(lambda: "again\nagain" in log.toPlainText())
    designer.press("Esc")
    designer.qtbot.waitUntil(lambda: designer.session.workers.idle)
    assert log.toPlainText().endswith("Stopped. The world is as it was.\n")

    assert run(designer, "import threading; gate = threading.Event()") == ""
    type_in(designer, "gate.wait(); world = sculpt(world, 'raise', [(200, 200)])")
    designer.click(100, 100)
    designer.panel("console").interpreter.names["gate"].set()
    designer.qtbot.waitUntil(lambda: "Not applied" in log.toPlainText())
    assert (len(designer.session.scenario.ignitions), designer.value_at("height", 200, 200)) == (1, 10)
    designer.click_on(designer.panel("console").prompt.viewport())
    assert (run(designer, "world = unapplied"), designer.value_at("height", 200, 200)) == ("", 15)


def test_a_stopped_statement_stores_nothing_and_a_blocked_one_lets_the_window_close(designer):
    names = designer.panel("console").interpreter.names
    gate = threading.Event()
    threads = []

    def slow(world):
        threads.append(threading.current_thread())
        gate.wait()
        return sculpt(world, "raise", [(200, 200)])

    def start_and_stop(*lines):
        gate.clear()
        threads.clear()
        type_in(designer, *lines)
        designer.qtbot.waitUntil(lambda: bool(threads))
        designer.press("Esc")

    names |= {"slow": slow, "gate": gate, "threads": threads}
    assert run(designer, "def step(): global world; world = slow(world)") == ""
    for lines in (["world = slow(world)"], ["step()"], ["while True:", "try: step()", "except: pass", ""]):
        start_and_stop(*lines)
        assert run(designer, "gate.set(); threads[0].join(10); threads[0].is_alive()") == "False"
        assert not designer.session.document.modified

    start_and_stop("slow(world)")
    designer.leave()
    assert (threads[0].is_alive(), threads[0].daemon) == (True, True)
    gate.set()


def test_tab_completes_names_and_up_recalls_statements(designer):
    prompt = designer.panel("console").prompt
    QTest.keyClicks(prompt, "len(world.scenario")
    designer.press("Tab")
    assert designer.panel("console").log.toPlainText().endswith("world.scenario(  world.scenarios\n")
    QTest.keyClicks(prompt, "s) + len(world.pale")
    designer.press("Tab")
    assert run(designer, ")") == str(len(designer.session.world.palette))
    QTest.keyClicks(prompt, "half typed")
    designer.press("Up")
    assert prompt.toPlainText() == "len(world.scenarios) + len(world.palette)"
    designer.press("Down")
    assert prompt.toPlainText() == "half typed"
