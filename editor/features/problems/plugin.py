"""Registers the Problems tab, and the command that adds a rule."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.problems.panel import ProblemsPanel
from pyrelago.editor.features.problems.rule_dialog import RuleDialog
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that adds a rule to the scenario."""

    def add_rule() -> None:
        RuleDialog(editor.window, editor.session).accepted.connect(partial(editor.panels.show, "problems"))

    command = Command("rule.add", "Add a rule…", add_rule, ("Ctrl+Shift+R",), "mdi6.playlist-plus")
    yield MenuSection("Fire", [command], 40, in_context_menu=True)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Problems tab."""
    yield Panel(
        "problems",
        "Problems",
        partial(ProblemsPanel, editor.session, editor.actions),
        Area.LEFT,
        40,
        menu_text="Problems and rules",
        key="F10",
        icon="mdi6.clipboard-check-outline",
    )
