"""The panels that plug-ins have added, and the slots in the window and in other panels that show them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypeVar, cast

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QStackedWidget, QTabBar, QTabWidget, QWidget
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.widgets.factories import column, mouse_only, plain_button, plain_tip
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.world.core.errors import InputError

_UNLIMITED_PX = 2**24 - 1
_ICON_TAB_PX = 28


class PanelManager(QObject):
    """Knows every `Panel`, makes its widget when that is first wanted, and shows it in the slot for its area."""

    shown_changed = Signal()
    """Another tab has come forward."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._panels: dict[str, Panel] = {}
        self._widgets: dict[str, QWidget] = {}
        self._slots: dict[str, PanelSlot] = {}
        self.shown_changed.connect(self.refresh)

    def add(self, panel: Panel) -> None:
        """Register a panel. It is in the window after the next `arrange`."""
        if panel.id in self._panels:
            raise InputError(f"the panel id {panel.id!r} is taken.")
        self._panels[panel.id] = panel

    def remove(self, panel: Panel) -> None:
        """Take a panel away, and delete its widget."""
        del self._panels[panel.id]
        self.arrange()
        if widget := self._widgets.pop(panel.id, None):
            widget.hide()
            widget.deleteLater()

    def add_slot(self, area: str, slot: S) -> S:
        """Make a slot the home of an area's panels, and return it."""
        self._slots[area] = slot
        slot.set_panels(self.in_area(area))
        return slot

    def arrange(self) -> None:
        """Give each slot the panels of its area."""
        for area, slot in list(self._slots.items()):
            slot.set_panels(self.in_area(area))

    def refresh(self) -> None:
        """Show and hide the panels that have a `shown_when`."""
        for slot in list(self._slots.values()):
            slot.refresh()

    def in_area(self, area: str) -> list[Panel]:
        """Return an area's panels, in their order."""
        return sorted((panel for panel in self._panels.values() if panel.area == area), key=lambda panel: panel.order)

    def widget(self, id: str) -> QWidget:
        """Return a panel's widget, making it if this is its first use."""
        if id not in self._widgets:
            self._widgets[id] = cast(QWidget, self._panels[id].create())
        return self._widgets[id]

    def is_current(self, id: str) -> bool:
        """Return whether a panel is the front tab of its dock."""
        tabs = self._tabs_of(id)
        return tabs is not None and tabs.current_id == id

    def show(self, id: str) -> None:
        """Bring a tab forward, and open its dock. An id that no feature has registered is ignored."""
        if tabs := self._tabs_of(id):
            tabs.show_panel(id)

    def toggle(self, id: str) -> None:
        """Show a tab, or if it is showing, put it away. One that has a field to type in takes the keyboard."""
        if not (tabs := self._tabs_of(id)):
            return
        if tabs.isVisible() and tabs.current_id == id:
            tabs.dismiss()
            return
        tabs.show_panel(id)
        if field := self.widget(id).focusProxy():
            field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _tabs_of(self, id: str) -> PanelTabs | None:
        slot = self._slots.get(self._panels[id].area) if id in self._panels else None
        return slot if isinstance(slot, PanelTabs) else None


class PanelSlot(Protocol):
    """A widget that shows the panels of one area."""

    def set_panels(self, panels: Sequence[Panel]) -> None:
        """Take up the area's panels, keeping the widgets of those that it has already."""

    def refresh(self) -> None:
        """Ask each panel's `shown_when` again."""


S = TypeVar("S", bound=PanelSlot)


class PanelColumn(QWidget):
    """A slot that shows, one under another, the panels whose `shown_when` holds."""

    refreshed = Signal()

    def __init__(self, manager: PanelManager, spacing: int = 6) -> None:
        super().__init__()
        self._manager = manager
        self._panels: Sequence[Panel] = ()
        self._layout = column()
        self._layout.addStretch(0)
        self._layout.setSpacing(spacing)
        self.setLayout(self._layout)

    def set_panels(self, panels: Sequence[Panel]) -> None:
        """Lay the panels out in their order. One that expands takes all the spare height."""
        self._panels = panels
        for index, panel in enumerate(panels):
            widget = self._manager.widget(panel.id)
            expands = widget.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Expanding
            self._layout.insertWidget(index, widget, int(expands))
        self.refresh()

    def refresh(self) -> None:
        """Show the panels that are wanted. With none, the column itself is hidden."""
        wanted = [_is_wanted(panel) for panel in self._panels]
        for panel, is_wanted in zip(self._panels, wanted, strict=True):
            self._manager.widget(panel.id).setVisible(is_wanted)
        if self.parentWidget() or not any(wanted):
            self.setVisible(any(wanted))
        self.refreshed.emit()


class PanelStack(QStackedWidget):
    """A slot that shows one panel: the last whose `shown_when` holds."""

    def __init__(self, manager: PanelManager) -> None:
        super().__init__()
        self._manager = manager
        self._panels: Sequence[Panel] = ()

    def set_panels(self, panels: Sequence[Panel]) -> None:
        """Choose among these panels from now on."""
        self._panels = panels
        self.refresh()

    def refresh(self) -> None:
        """Bring the wanted panel forward. With none, the slot takes no room."""
        panel = next(filter(_is_wanted, reversed(self._panels)), None)
        self.setMaximumHeight(_UNLIMITED_PX if panel else 0)
        if panel:
            widget = self._manager.widget(panel.id)
            if self.indexOf(widget) < 0:
                self.addWidget(widget)
            self.setCurrentWidget(widget)


class _TabBar(QTabBar):
    """A tab bar whose tabs are narrow while they have only an icon."""

    @override
    def tabSizeHint(self, index: int) -> QSize:
        size = super().tabSizeHint(index)
        return size if self.tabText(index) else QSize(_ICON_TAB_PX, size.height())

    @override
    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)


class PanelTabs(QTabWidget):
    """A slot with a tab for each panel. It is either closable, with its dock, or always open, with scrolling pages."""

    def __init__(self, manager: PanelManager, close_icon: str = "") -> None:
        super().__init__()
        self.setTabBar(_TabBar())
        self.setDocumentMode(True)
        self._manager = manager
        self._is_closable = bool(close_icon)
        self._ids: list[str] = []
        self._panels: Sequence[Panel] = ()
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(True)
        if close_icon:
            self.setCornerWidget(plain_button(close_icon, "Close this panel", self.dismiss))
        self.currentChanged.connect(self._on_tab)

    @property
    def current_id(self) -> str:
        """The id of the front tab's panel, or "" if there are none."""
        return self._ids[self.currentIndex()] if self._ids else ""

    def set_panels(self, panels: Sequence[Panel]) -> None:
        """Add and remove tabs, so that there is one for each panel."""
        was_empty = not self._ids
        self._panels = panels
        with signals_blocked(self):
            for id in set(self._ids) - {panel.id for panel in panels}:
                index = self._ids.index(id)
                page = self.widget(index)
                self.removeTab(index)
                del self._ids[index]
                if page:
                    page.deleteLater()
            for index, panel in enumerate(panels):
                if panel.id not in self._ids:
                    self._ids.insert(index, panel.id)
                    self.insertTab(index, self._empty_page(), panel.title.replace("&", "&&"))
                    if panel.icon and panel.area == Area.LEFT:
                        self.setTabIcon(index, icon(panel.icon))
                        self.setTabToolTip(index, plain_tip(panel.title))
            if was_empty:
                self.setCurrentIndex(0)
        self._show_titles()
        self._fill_page()

    def refresh(self) -> None:
        """Do nothing, since tabs are always there."""

    def show_panel(self, id: str) -> None:
        """Bring a panel's tab forward, and open the dock."""
        self.setCurrentIndex(self._ids.index(id))
        if self._is_closable and (dock := self.parentWidget()):
            dock.show()

    def dismiss(self) -> None:
        """Close the dock, or where it cannot be closed, go back to the first tab."""
        if not self._is_closable:
            self.setCurrentIndex(0)
        elif dock := self.parentWidget():
            dock.hide()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._fill_page()

    def _empty_page(self) -> QWidget:
        if not self._is_closable:
            return mouse_only(QScrollArea(widgetResizable=True))
        page = QWidget()
        page.setLayout(column())
        return page

    def _show_titles(self) -> None:
        """A tab that has an icon shows its title only while it is in front, so that they all fit."""
        for panel in self._panels:
            index = self._ids.index(panel.id)
            if not self.tabIcon(index).isNull():
                self.setTabText(index, panel.title.replace("&", "&&") if index == self.currentIndex() else "")

    def _on_tab(self) -> None:
        self._show_titles()
        self._fill_page()
        self._manager.shown_changed.emit()

    def _fill_page(self) -> None:
        """Put the front tab's widget on its page. That waits until it is seen, so that the editor starts sooner."""
        if not (self._ids and self.isVisible()):
            return
        page = self.currentWidget()
        widget = self._manager.widget(self.current_id)
        if page.isAncestorOf(widget):
            return
        if isinstance(page, QScrollArea):
            page.setWidget(widget)
        elif layout := page.layout():
            layout.addWidget(widget)
        widget.show()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # or a scroll bar would show for a moment


def _is_wanted(panel: Panel) -> bool:
    return panel.shown_when is None or bool(panel.shown_when())
