"""The editor of the selected things' properties, in the Inspect tab."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QScrollArea, QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, plain_button, row
from pyrelago.editor.features.inspector.property_edits import PropertyEdits, has_properties, property_holders
from pyrelago.editor.features.inspector.property_row import ROW_PX, PropertyRow
from pyrelago.editor.features.inspector.property_values import TYPE_NAMES, SharedProperty, shared_properties, value_text
from pyrelago.world.core.limits import MAX_PROPERTIES
from pyrelago.world.core.record import numbered_name
from pyrelago.world.edits.scene_properties import variable_for

_SPACING_PX = 3


class PropertiesPanel(QWidget):
    """A row for each property that any selected object, marker or line has. It takes what height is left."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._edits = PropertyEdits(session)
        self._inputs: object = None
        self._members: object = None
        self._all_values: object = None
        self._shared: dict[str, SharedProperty] = {}
        self._order: list[str] = []
        """The rows' names. They keep their places until the selection changes, so that none moves under the mouse."""
        self._renamed: dict[str, str] = {}
        self.rows: list[PropertyRow] = []
        self.title = label(style="heading")
        self.add = plain_button("mdi6.plus", "Add a property, which the game gets with the level", self._add)
        self.add.setFixedSize(ROW_PX, ROW_PX)
        self._rows_layout = column(STRETCH)
        self._rows_layout.setSpacing(_SPACING_PX)
        page = QWidget()
        page.setLayout(self._rows_layout)
        self._list = mouse_only(QScrollArea(widgetResizable=True))
        self._list.setWidget(page)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._list.setMinimumHeight(ROW_PX)
        layout = column(row(self.title, STRETCH, self.add), self._list)
        layout.setSpacing(_SPACING_PX)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        """While the selected things only move, this costs one look at each of them."""
        island = self._session.island
        members = self._session.selected_items.members
        inputs = members, island.objects, island.markers, island.lines
        if not has_properties(members) or inputs == self._inputs:
            return
        self._inputs = inputs
        all_values = [item.properties for item in property_holders(island, members)]
        if members != self._members:
            self._members = members
            self._order = []
        elif all_values == self._all_values:
            return
        self._all_values = all_values
        self._shared = shared_properties(all_values)
        self._show_rows(len(all_values))

    def _show_rows(self, total: int) -> None:
        """Many things may have more properties among them than one can, and then the commonest are listed."""
        shared = self._shared
        listed = set(sorted(shared, key=lambda name: (-shared[name].holders, name))[:MAX_PROPERTIES])
        followed = (name if name in listed else self._renamed.get(name, name) for name in self._order)
        kept = [name for name in dict.fromkeys(followed) if name in listed]
        self._order = kept + sorted(listed.difference(kept))
        while len(self.rows) < len(listed):
            self.rows.append(PropertyRow(self._edits, self._rename))
            self._rows_layout.insertWidget(len(self.rows) - 1, self.rows[-1])
        for number, property_row in enumerate(self.rows):
            property_row.setVisible(number < len(listed))
            if number < len(listed):
                property_row.show_property(shared[self._order[number]], total)
        self.title.setText(
            "Properties" if len(listed) == len(shared) else f"{len(listed)} of {len(shared):,} properties"
        )
        self._list.setVisible(bool(listed))
        self.setMaximumHeight(ROW_PX + len(listed) * (ROW_PX + _SPACING_PX))

    def _add(self) -> None:
        """Offer the variables of the things' scene that have no property yet, if there are any."""
        variables = self._edits.variables()
        used = [variable_for(name, variables) for name in self._shared]
        offered = {
            one.name: value for one in variables.values() if one not in used and (value := one.start_value) is not None
        }
        if not offered:
            self._add_text()
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, value in offered.items():
            shown = " ".join(value_text(value).split())[:24].replace("&", "&&")
            action = menu.addAction(f"{name}\t{TYPE_NAMES[type(value)]}{', ' * bool(shown)}{shown}")
            action.triggered.connect(lambda _=False, name=name, value=value: self._edits.add(name, value))
        menu.addSeparator()
        menu.addAction("Another property").triggered.connect(lambda: self._add_text())
        menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))

    def _add_text(self) -> None:
        name = numbered_name("property", self._shared)
        self._edits.add(name)
        if name in self._order:
            field = self.rows[self._order.index(name)].name
            field.selectAll()
            field.setFocus()
            QTimer.singleShot(0, field, lambda: self._list.ensureWidgetVisible(field))  # once it is laid out

    def _rename(self, name: str, new_name: str) -> None:
        self._renamed = {name: new_name}
        self._edits.rename(name, new_name)
