"""A plug-in that raises is reported and disabled, wherever it raises, and the editor goes on."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.session.overlays import registered_overlays
from pyrelago.editor.app.tools import navigation
from pyrelago.editor.features.measure import plugin as measure
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.registry.registry import plugin_registry

WORKING_COMMAND = """
@hookimpl
def pyrelago_commands(editor):
    yield MenuSection("Tools", [Command("faulty.run", "Faulty", lambda: {run}, enabled=lambda: {enabled})])
"""
TOOL = """
class Faulty(LayerBrush):
    label = "Faulty"
    key = "Ctrl+T"
    layer = "height"

    def paint(self, pointer):
        dabs = []

        def paint(before, dab):
            dabs.append(dab)
            return before.read(dab.rect) + {paint}

        return paint

    def ring(self, pointer):
        return {ring}

    @property
    def result_text(self):
        return {text}

@hookimpl
def pyrelago_tools():
    yield Faulty
"""
BRUSH = """
class Faulty(LayerBrush):
    label = "Faulty"
    key = "Ctrl+T"
    layer = "height"
    {}

    def paint(self, pointer):
        dabs = []
        return lambda before, dab: dabs.append(dab) or before.read(dab.rect) * 0.0 + (0.5 if len(dabs) < 3 else {})

@hookimpl
def pyrelago_tools():
    yield Faulty
"""
DRAG = """
class Faulty(Tool):
    label = "Faulty"
    key = "Ctrl+T"

    def press(self, pointer):
        self.session.document.begin("Faulty").update(self.session.world.with_scenario(self.session.scenario.replace(seed=9)))
        return {}

    def update(self, pointer):
        pass

    def end(self):
        1 / 0

    cancel = end

@hookimpl
def pyrelago_tools():
    yield Faulty
"""
EXTENSION = """
class Faulty(Extension):
    def __init__(self, session):
        pass

    {}

@hookimpl
def pyrelago_setup(editor):
    editor.session.extension(Faulty)
"""


def hook(name, body, argument="editor"):
    return f"@hookimpl\ndef pyrelago_{name}({argument}):\n    {body}\n"


def use_tool(designer):
    designer.press("Ctrl+T")
    designer.drag((60, 120), (90, 120))


def run_command(designer):
    designer.command("faulty")


def make_an_edit(designer):
    designer.press("Ctrl+R", "Ctrl+Z")


def cancel_drag(designer):
    designer.press("Ctrl+T")
    designer.drag((60, 120), (90, 120), before_release=lambda: designer.press("Esc"))


def ask_extensions(designer):
    assert not designer.session.is_animating
    for extension in designer.session.extensions:
        list(extension.timeline_warnings())
        list(extension.outline())


FAILURES = {
    "on import": ("1 / 0", None),
    "in a hook": (hook("tools", "1 / 0", ""), None),
    "in its setup": (hook("setup", "1 / 0"), None),
    "in a command": (WORKING_COMMAND.format(run="1 / 0", enabled=True), run_command),
    "in a command's state": (WORKING_COMMAND.format(run=None, enabled="1 / 0"), None),
    "in a panel": (hook("panels", "yield Panel('faulty', 'Faulty', lambda: 1 / 0)"), run_command),
    "in an overlay": (hook("overlays", "yield Overlay('faulty', lines=lambda scene: 1 / 0)", ""), None),
    "in a slot": (hook("setup", "editor.session.world_changed.connect(lambda: 1 / 0)"), make_an_edit),
    "in an edit": (WORKING_COMMAND.format(run="editor.edit('Bad', lambda *_: 1 / 0)", enabled=True), run_command),
    "in mid-stroke": (TOOL.format(paint="1 / (len(dabs) < 3)", ring=None, text="''"), use_tool),
    "in a tool's ring": (TOOL.format(paint=0, ring="1 / 0", text="''"), use_tool),
    "in a tool's text": (TOOL.format(paint=0, ring=None, text="1 / 0"), use_tool),
    "in an extension": (EXTENSION.format("def on_world_changed(self): 1 / 0"), make_an_edit),
    "in the scene": (EXTENSION.format("def amend_scene(self, scene): 1 / 0"), make_an_edit),
    "in is_animating": (EXTENSION.format("is_animating = property(lambda self: 1 / 0)"), ask_extensions),
    "in its warnings": (EXTENSION.format("def timeline_warnings(self): yield 1 / 0"), ask_extensions),
    "in its outline": (EXTENSION.format("def outline(self): yield 1 / 0"), ask_extensions),
    "in a press": (DRAG.format("1 / 0"), use_tool),
    "in a drag's end": (DRAG.format("self"), use_tool),
    "in a drag's cancel": (DRAG.format("self"), cancel_drag),
}
BAD_RESULTS = {
    "painted the height nan": (BRUSH.format("", "float('nan')"), use_tool),
    "painted the material 200": (BRUSH.format("layer = 'material'", 200), use_tool),
    "painted the flammability 300": (BRUSH.format("layer = 'flammability'", 300), use_tool),
    "painted the wind 2": (BRUSH.format("layer = 'wind'", 2), use_tool),
    "amend_scene cannot be 3": (EXTENSION.format("def amend_scene(self, scene): return 3"), make_an_edit),
    "outline cannot be [3]": (EXTENSION.format("def outline(self): yield 3"), ask_extensions),
}
BAD_FIELDS = {
    "typo_one": hook("overlays", "yield Overlay('a', 'A', icon='mdi6.typo_one')", ""),
    "typo_two": BRUSH.format("order = 0; modes = [ToolMode('a', 'A', 'mdi6.typo_two', '')]", 0),
    "Tool.label cannot be None": BRUSH.format("label = None", 0),
    "Overlay.order cannot be None": hook("overlays", "yield Overlay('b', order=None)", ""),
    "Command.keys cannot be None": hook("commands", "yield MenuSection('Tools', [Command('c', 'C', print, None)])"),
    "Command.keys cannot be 'F4'. Give a list": hook(
        "commands", "yield MenuSection('Tools', [Command('d', 'D', print, 'F4')])"
    ),
    "MenuSection.order cannot be 'last'": hook("commands", "yield MenuSection('Tools', [], 'last')"),
    "Panel.order cannot be 'last'": hook("panels", "yield Panel('e', 'E', print, order='last')"),
    "Importer.suffixes cannot be '.las'": hook("importers", "yield Importer('f', 'F', '.las', print)"),
}


def test_wherever_a_plugin_raises_it_is_disabled_and_the_editor_goes_on(start_editor, hillside, write_plugin):
    designer = start_editor(hillside)
    editor = designer.editor
    commands = set(editor.actions.default_keys)
    world = editor.world
    for number, (where, (source, provoke)) in enumerate((FAILURES | BAD_RESULTS).items()):
        name = f"faulty{number}"
        plugin = write_plugin(source, name)
        designer.window.plugin_host.install_new()
        if provoke:
            provoke(designer)
        editor.viewport.widget.update()
        expected = f"The plug-in {name} is disabled: "
        designer.qtbot.waitUntil(lambda: expected in editor.notices.label.text(), timeout=10_000)  # noqa: B023
        assert ("it raised ZeroDivisionError" if where in FAILURES else where) in plugin.error
        QApplication.processEvents()
        designer.wait()
        assert set(editor.actions.default_keys) == commands, where
        assert (editor.world, editor.input.dragging, QApplication.activeModalWidget()) == (world, False, None), where
        Path(plugin.origin).unlink()
    designer.press("I")
    designer.click(100, 100)
    assert designer.arrival_at(100, 100) == 0


def test_the_editor_starts_despite_bad_fields_and_a_fault_of_its_own(
    start_editor, hillside, write_plugin, monkeypatch, capsys, request
):
    request.addfinalizer(plugin_registry.cache_clear)
    plugin_registry.cache_clear()
    monkeypatch.setattr(measure, "pyrelago_tools", hookimpl(lambda: 1 / 0))
    for number, source in enumerate(BAD_FIELDS.values()):
        write_plugin(source, f"bad{number}")
    designer = start_editor(hillside)
    own, *outside = plugin_registry().errors
    assert own.startswith("A fault in Pyrelago itself has disabled pyrelago.editor.features.measure")
    assert "ZeroDivisionError" in capsys.readouterr().err
    for cause, error in zip(BAD_FIELDS, outside, strict=True):
        assert cause in error
    assert designer.editor.toolbox.current.label == "Ignite"


def test_a_plugin_takes_no_overlays_key_nor_the_blame_for_the_camera_and_cannot_stop_a_close(
    start_editor, hillside, write_plugin, monkeypatch
):
    commands = hook(
        "commands", "yield MenuSection('Tools', [Command('greedy', 'Greedy', print, ['1', 'F5', 'Ctrl+F5'])])"
    )
    plugin = write_plugin(DRAG.format("self") + commands)
    designer = start_editor(hillside)
    assert [key.toString() for key in designer.editor.actions["greedy"].shortcuts()] == ["Ctrl+F5"]

    designer.press("Ctrl+T")
    monkeypatch.setattr(navigation.PanDrag, "update", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        designer.drag((60, 120), (90, 120), button=Qt.MouseButton.MiddleButton)
    designer.qtbot.mouseRelease(designer.view, Qt.MouseButton.MiddleButton)
    assert plugin.is_enabled

    designer.qtbot.mousePress(designer.view, Qt.MouseButton.LeftButton, pos=designer.pixel(60, 120))
    assert designer.session.document.modified
    designer.left = True
    assert designer.window.close()
    assert not designer.session.document.modified
    designer.qtbot.mouseRelease(designer.window.statusBar(), Qt.MouseButton.LeftButton)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (hook("overlay", "yield from ()", ""), "there is no hook called pyrelago_overlay."),
        (hook("overlays", "yield 'wind'", ""), "pyrelago_overlays gave 'wind', which is no Overlay."),
        (hook("overlays", "yield Overlay('wind')", ""), "pyrelago_overlays gave the id 'wind', which is taken."),
        ("raise SystemExit(3)", "it raised SystemExit(3)."),
    ],
)
def test_a_mistake_in_a_plugin_is_named(write_plugin, source, cause):
    built_in = [overlay.id for overlay in registered_overlays()]
    write_plugin(source, "mistaken")
    assert [overlay.id for overlay in registered_overlays()] == built_in
    assert plugin_registry().errors == [f"The plug-in mistaken is disabled: {cause}"]
