"""A table of commands as Qt actions. Menus, keys, buttons and the command palette all read it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from pyrelago.editor.app.widgets.factories import finish_typing
from pyrelago.editor.app.widgets.theme import icon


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


class Submenu(NamedTuple):
    title: str
    entries: Entries


Entries = Sequence[Command | Submenu | None]
"""None is a dividing line."""
Menus = dict[str, Entries]


def keys_text(keys: QKeySequence) -> str:
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


class Actions:
    def __init__(self, window: QMainWindow, menus: Menus, loading: Callable[[], bool]) -> None:
        self._loading = loading
        self._commands: dict[str, tuple[Command, QAction]] = {}
        for title, entries in menus.items():
            self._fill(window.menuBar().addMenu(title), entries)

    @property
    def default_keys(self) -> dict[str, tuple[str, ...]]:
        """Of every command, by its id."""
        return {id: command.keys for id, (command, _) in self._commands.items()}

    def title(self, id: str) -> str:
        return self._commands[id][0].text.rstrip("…")

    def bind(self, keys: Mapping[str, Sequence[QKeySequence]]) -> None:
        for id, (_, action) in self._commands.items():
            action.setShortcuts(list(keys[id]))
            action.setToolTip(self.title(id) + (f"  ({keys_text(keys[id][0])})" if keys[id] else ""))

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
                action.setText(f"{command.text} {command.detail()}".strip().replace("&", "&&"))

    def _fill(self, menu: QMenu, entries: Entries) -> None:
        for entry in entries:
            if isinstance(entry, Submenu):
                menu.addMenu(submenu := QMenu(entry.title, menu))
                self._fill(submenu, entry.entries)
            elif entry:
                self._add(entry, menu)
            else:
                menu.addSeparator()

    def _add(self, command: Command, menu: QMenu) -> None:
        menu.addAction(action := QAction(command.text, menu))
        action.setCheckable(command.checked is not None)
        action.setAutoRepeat(command.checked is None)  # or a key that is still held from flying would change the tool
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        self._commands[command.id] = command, action
