"""A plug-in that raises is reported and disabled, wherever it raises, and the editor goes on."""

import pytest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.session.overlays import registered_overlays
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
EXTENSION = """
class Faulty(Extension):
    def __init__(self, session):
        pass

    def {method}(self, *arguments):
        1 / 0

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
    "in an extension": (EXTENSION.format(method="on_world_changed"), make_an_edit),
    "in the scene": (EXTENSION.format(method="amend_scene"), make_an_edit),
}


def test_wherever_a_plugin_raises_it_is_disabled_and_the_editor_goes_on(start_editor, hillside, write_plugin):
    designer = start_editor(hillside)
    editor = designer.editor
    commands = set(editor.actions.default_keys)
    world = editor.world
    for number, (where, (source, provoke)) in enumerate(FAILURES.items()):
        name = f"faulty{number}"
        file = write_plugin(name, source) / f"{name}.py"
        designer.window.plugin_host.install_new()
        if provoke:
            provoke(designer)
        editor.viewport.widget.update()
        expected = f"The plug-in {name} is disabled: it raised ZeroDivisionError"
        designer.qtbot.waitUntil(lambda: expected in editor.notices.label.text(), timeout=10_000)  # noqa: B023
        QApplication.processEvents()
        designer.wait()
        assert set(editor.actions.default_keys) == commands, where
        assert (editor.world, editor.input.dragging, QApplication.activeModalWidget()) == (world, False, None), where
        file.unlink()
    designer.press("I")
    designer.click(100, 100)
    assert designer.arrival_at(100, 100) == 0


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
    write_plugin("mistaken", source)
    assert [overlay.id for overlay in registered_overlays()] == built_in
    assert plugin_registry().errors == [f"The plug-in mistaken is disabled: {cause}"]
