"""The selected modifier's form, which is built from its record's fields."""

from enum import Enum
from functools import partial
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import column, label, list_materials, mouse_only, row
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.features.modifiers.kinds import MODIFIER_TOOLS
from pyrelago.world.core.record import field_label
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.spline import SplineModifier

_PLACE_FIELDS = "east_m", "south_m", "width_m", "depth_m"
"""An area's fields whose ranges are too wide for sliders."""
_TITLE_WIDTH = 62


class ModifierForm(QWidget):
    """The selected modifier's name and switch, over the page of its kind."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._modifiers = editor.session.extension(ModifierEditor)
        self._pages: dict[type[Modifier], ModifierPage] = {}
        self.page: ModifierPage | None = None
        self.name = NameField("Its name", lambda name: self._edit("Rename", name=name))
        self.enabled = mouse_only(QCheckBox(), "Switched off, it leaves no trace on the ground")
        self.enabled.clicked.connect(lambda on: self._edit(f"Switch {'on' if on else 'off'}", enabled=on))
        self.about = label(style="muted", wrap=True)
        self._page_layout = column()
        heading = row(self.enabled, self.name, *editor.actions.buttons("modifier.reshape", "remove"))
        self.setLayout(column(heading, self._page_layout, self.about))
        editor.session.world_changed.connect(self._refresh)
        self._refresh()

    def page_for(self, kind: type[Modifier]) -> "ModifierPage":
        """Return a kind's page, which is made when it is first wanted."""
        if kind not in self._pages:
            self._pages[kind] = ModifierPage(self._editor, kind)
            self._page_layout.addWidget(self._pages[kind])
        return self._pages[kind]

    def _edit(self, verb: str, **changes: object) -> None:
        if modifier := self._modifiers.selected:
            self._modifiers.edit(f"{verb} {modifier.noun}", None, **changes)

    def _refresh(self) -> None:
        if not (modifier := self._modifiers.selected):
            return
        self.page = self.page_for(type(modifier))
        for page in self._pages.values():
            page.setVisible(page is self.page)
        self.page.show_modifier(modifier)
        self.name.show_name(modifier.name)
        self.enabled.setChecked(modifier.enabled)
        self.about.setVisible(isinstance(modifier, SplineModifier))
        if isinstance(modifier, SplineModifier):
            count = len(modifier.points)
            length = f"{modifier.length_m:,.0f} m {'round' if modifier.is_closed else 'long'}"
            self.about.setText(f"{length}, through {count} {'points' if count > 1 else 'point'}.")


class ModifierPage(QWidget):
    """A widget for each of one kind's quantities, booleans, choices and materials, and the rows that its tool adds."""

    def __init__(self, editor: Editor, kind: type[Modifier]) -> None:
        super().__init__()
        self._session = editor.session
        self._kind = kind
        self._palette: object = None
        self.switches: dict[str, QCheckBox] = {}
        self.choices: dict[str, QComboBox] = {}
        layout = column()
        self.setLayout(layout)
        for tool in MODIFIER_TOOLS:
            if tool.record is kind and (rows := tool.form_rows(editor)):
                layout.addWidget(rows)
        fields = {name: field for name, field in kind.model_fields.items() if name not in Modifier.model_fields}
        for name, field in fields.items():
            if name in kind.material_fields or _options(field):
                title = label(_title(name, field), "muted")
                title.setMinimumWidth(_TITLE_WIDTH)
                line = row(title, self._add_choice(name, field))
                line.setStretch(1, 1)
                layout.addLayout(line)
        place = _PLACE_FIELDS if issubclass(kind, AreaModifier) else ()
        others = [name for name in kind.quantities() if name not in place]
        self._forms = [RecordForm(kind, across=across, only=only) for across, only in ((2, place), (1, others)) if only]
        self.boxes = {name: box for form in self._forms for name, box in form.boxes.items()}
        for form in self._forms:
            form.edited.connect(lambda name, value: self._edit(name, value, name))
            form.finished.connect(self._session.selection.finish_edit)
            layout.addWidget(form)
        for name, field in fields.items():
            if field.annotation is bool:
                switch = self.switches[name] = mouse_only(QCheckBox(_title(name, field)), field.description or "")
                switch.clicked.connect(partial(self._on_switch, name))
                layout.addWidget(switch)

    def show_modifier(self, modifier: Modifier) -> None:
        """Show a modifier's values."""
        palette = self._session.world.palette
        if palette is not self._palette:
            self._palette = palette
            for name in self._kind.material_fields:
                list_materials(self.choices[name], palette, "No paint")
        for name, box in self.choices.items():
            value = getattr(modifier, name)
            box.setCurrentIndex(max(box.findData(value.value if isinstance(value, Enum) else value), 0))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(modifier, name))
        for form in self._forms:
            form.show_record(modifier)

    def _add_choice(self, name: str, field: FieldInfo) -> QComboBox:
        box = self.choices[name] = mouse_only(QComboBox(), field.description or "")
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for option in _options(field):
            box.addItem(field_label(str(option)).capitalize(), option)
        box.activated.connect(lambda _: self._edit(name, box.currentData()))
        return box

    def _on_switch(self, name: str, _: bool = False) -> None:
        self._edit(name, self.switches[name].isChecked())

    def _edit(self, name: str, value: object, group: object = None) -> None:
        modifiers = self._session.extension(ModifierEditor)
        if isinstance(modifiers.selected, self._kind):
            modifiers.edit(f"Edit {self._kind.noun}", group, **{name: value})


def _title(name: str, field: FieldInfo) -> str:
    return field.title or field_label(name).capitalize()


def _options(field: FieldInfo) -> tuple[object, ...]:
    """Return the values that a field chooses among, if it is a `Literal` or an `Enum`."""
    annotation = field.annotation
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return tuple(option.value for option in annotation)
    return get_args(annotation) if get_origin(annotation) is Literal else ()
