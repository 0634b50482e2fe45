"""The table of commands as Qt actions. Menus, keys, buttons and the command palette all read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QToolButton, QWidget

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.widgets.factories import button, finish_typing, named
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.world.core.errors import InputError

_MENU_TITLES = {
    "File": "&File",
    "Edit": "&Edit",
    "Objects": "&Objects",
    "Islands": "&Islands",
    "Tools": "&Tools",
    "Fire": "Fi&re",
    "Game": "&Game",
    "View": "&View",
}
"""The usual menus, in their order. Any others follow them, and Help comes last."""
_PREVIEW_MENUS = "View", "Help"
"""Their commands change no world, so they can be used on a preview."""


def keys_text(keys: QKeySequence) -> str:
    """Return a shortcut as the platform writes it."""
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


class Actions(QObject):
    """A `QAction` for each command, by the command's id, and the menus that hold them."""

    triggered = Signal(str)
    """The command with this id has been run."""

    def __init__(self, menu_bar: QMenuBar, is_loading: Callable[[], bool], is_previewing: Callable[[], bool]) -> None:
        super().__init__(menu_bar)
        self._menu_bar = menu_bar
        self._is_loading = is_loading
        self._is_previewing = is_previewing
        self._sections: list[MenuSection] = []
        self._commands: dict[str, Command] = {}
        self._actions: dict[str, QAction] = {}
        self._menu_order: list[str] = []

    def add(self, section: MenuSection) -> None:
        """Make actions for a section's commands. They are in the menus after the next `build_menus`."""
        ids = [command.id for command in section.commands]
        if taken := [id for index, id in enumerate(ids) if id in self._commands or id in ids[:index]]:
            raise InputError(f"the command id {taken[0]!r} is taken.")
        self._actions |= {command.id: self._make_action(command) for command in section.commands}
        self._commands |= {command.id: command for command in section.commands}
        self._sections.append(section)

    def remove(self, section: MenuSection) -> None:
        """Take a section's commands away."""
        self._sections.remove(section)
        for command in section.commands:
            del self._commands[command.id]
            action = self._actions.pop(command.id)
            action.setEnabled(False)
            action.deleteLater()

    def build_menus(self) -> None:
        """Fill the menu bar afresh."""
        self._menu_bar.clear()
        for old in self._menu_bar.findChildren(QMenu, "menu"):
            old.clear()
            old.deleteLater()
        self._menu_order = []
        sections = sorted(self._sections, key=lambda section: section.order)
        for name in dict.fromkeys([*_MENU_TITLES, *self._menu_names(), "Help"]):
            if own := [section for section in sections if section.menu.partition("/")[0] == name and section.commands]:
                title = "&Help" if name == "Help" else _MENU_TITLES.get(name, name)
                menu = named(QMenu(title, self._menu_bar), "menu")
                self._menu_bar.addMenu(menu)
                self._menu_order += self._fill_menu(menu, own, name)

    def context_menu(self, parent: QWidget) -> QMenu:
        """Return a menu of the commands that can be used on the selection now. It deletes itself when it closes."""
        self.refresh()
        sections = [
            replace(
                section,
                menu=f"Context/{section.menu.partition('/')[2]}".rstrip("/"),
                commands=[command for command in section.commands if self._actions[command.id].isEnabled()],
            )
            for section in sorted(self._sections, key=lambda section: (section.menu.partition("/")[0], section.order))
            if section.in_context_menu
        ]
        menu = named(QMenu(parent), "context")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill_menu(menu, [section for section in sections if section.commands], "Context")
        return menu

    def __contains__(self, id: str) -> bool:
        return id in self._actions

    def __getitem__(self, id: str) -> QAction:
        return self._actions[id]

    def all(self) -> list[QAction]:
        """Return every action, in the order of the menus."""
        return self.starting("")

    def starting(self, prefix: str) -> list[QAction]:
        """Return the actions whose ids start with a prefix, in the order of the menus."""
        return [self._actions[id] for id in self._menu_order if id.startswith(prefix) and id in self]

    def buttons(self, *ids: str) -> list[QToolButton]:
        """Return a button for each of these commands that exists. Another feature's may not."""
        return [button(self._actions[id]) for id in ids if id in self]

    def commands(self) -> list[Command]:
        """Return every command, in the order of the menus."""
        return [self._commands[id] for id in self._menu_order if id in self]

    @property
    def default_keys(self) -> dict[str, tuple[str, ...]]:
        """Each command's own shortcuts, by its id, in the order that the commands were added."""
        return {id: command.keys for id, command in self._commands.items()}

    def title(self, id: str) -> str:
        """Return a command's text without its trailing dots."""
        return self._commands[id].text.rstrip("…")

    def bind(self, keys: Mapping[str, Sequence[QKeySequence]]) -> None:
        """Give each command these shortcuts, and a tooltip that names the first."""
        for id, action in self._actions.items():
            action.setShortcuts(list(keys[id]))
            action.setToolTip(self.title(id) + (f"  ({keys_text(keys[id][0])})" if keys[id] else ""))

    def refresh(self) -> None:
        """Bring each action's enabled state, check mark and text up to date."""
        is_loading = self._is_loading()
        barred = self._editing_ids() if self._is_previewing() else set()
        for id, command in self._commands.items():
            action = self._actions[id]
            is_available = command.while_loading or not (is_loading or id in barred)
            action.setEnabled(is_available and (command.enabled is None or bool(command.enabled())))
            if command.checked:
                action.setChecked(bool(command.checked()))
            if command.detail:
                action.setText(f"{command.text} {command.detail()}".strip().replace("&", "&&"))

    def _editing_ids(self) -> set[str]:
        sections = (section for section in self._sections if section.menu.partition("/")[0] not in _PREVIEW_MENUS)
        return {command.id for section in sections for command in section.commands}

    def _menu_names(self) -> list[str]:
        return sorted({section.menu.partition("/")[0] for section in self._sections} - {"Help"})

    def _fill_menu(self, menu: QMenu, sections: list[MenuSection], path: str) -> list[str]:
        """Add sections to a menu, and return their commands' ids in order. A submenu stands where its first would."""
        ids: list[str] = []
        submenus: set[str] = set()
        last_order = sections[0].order if sections else 0
        for section in sections:
            submenu = section.menu.removeprefix(path).removeprefix("/").partition("/")[0]
            if submenu in submenus:
                continue
            if section.order // 10 != last_order // 10:
                menu.addSeparator()
            last_order = section.order
            if submenu:
                submenus.add(submenu)
                inner = [other for other in sections if f"{other.menu}/".startswith(f"{path}/{submenu}/")]
                inner_menu = QMenu(submenu, menu)
                menu.addMenu(inner_menu)
                ids += self._fill_menu(inner_menu, inner, f"{path}/{submenu}")
            else:
                menu.addActions([self._actions[command.id] for command in section.commands])
                ids += [command.id for command in section.commands]
        return ids

    def _make_action(self, command: Command) -> QAction:
        action = QAction(command.text, self)
        action.setCheckable(command.checked is not None)
        action.setAutoRepeat(command.checked is None)  # or a key that is still held from flying would change the tool
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        action.triggered.connect(lambda: self.triggered.emit(command.id))
        return action
