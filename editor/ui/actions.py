"""A table of commands as Qt actions. Menus, keys, buttons and the command palette all read it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from pyrelago.editor.ui.theme import icon
from pyrelago.editor.ui.widgets import finish_typing


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    detail: Callable[[], str] | None = None
    """Words that follow `text`, as in "Undo Paint wind"."""
    while_loading: bool = False


Menus = dict[str, Iterable[Command | None]]
"""Commands by menu. None is a dividing line."""


class Actions:
    def __init__(self, window: QMainWindow, menus: Menus, loading: Callable[[], bool]) -> None:
        self._loading = loading
        self._commands: dict[str, tuple[Command, QAction]] = {}
        for title, commands in menus.items():
            menu = window.menuBar().addMenu(title)
            for command in commands:
                if command:
                    self._add(command, menu)
                else:
                    menu.addSeparator()

    def __getitem__(self, id: str) -> QAction:
        return self._commands[id][1]

    def all(self) -> list[QAction]:
        return self.starting("")

    def starting(self, prefix: str) -> list[QAction]:
        return [action for id, (_, action) in self._commands.items() if id.startswith(prefix)]

    def refresh(self) -> None:
        loading = self._loading()
        for command, action in self._commands.values():
            action.setEnabled((command.while_loading or not loading) and bool(not command.enabled or command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
            if command.detail:
                action.setText(f"{command.text} {command.detail()}".strip())

    def _add(self, command: Command, menu: QMenu) -> None:
        action = menu.addAction(command.text)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setCheckable(command.checked is not None)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(command.text.rstrip("…") + (f"  ({keys})" if keys else ""))
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        self._commands[command.id] = command, action
