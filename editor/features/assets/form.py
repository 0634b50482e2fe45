"""The form for the selected species or prefab, and for the shares of the plant mix."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLabel, QSlider, QWidget

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import button, column, label, mouse_only, row
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.assets.prototype import PrototypeTraits
from pyrelago.world.model.species import Species, is_built_in, traits_of


class AssetForm(QWidget):
    """Edits the selected asset: a species' traits and share of the mix, or how a prefab's parts burn."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        assets = session.extension(AssetChoice)
        self.name = NameField("Its name", lambda name: assets.edit(name=name))
        self.traits = RecordForm(PrototypeTraits)
        self.burning = RecordForm(Part)
        self.parts = mouse_only(QComboBox(), "The part that is edited")
        self.solid = mouse_only(QCheckBox("Solid"), "The wind and ground fire go round it while it stands")
        self._part_ids: list[str] = []
        self.traits.edited.connect(lambda field, value: assets.edit(field, **{field: value}))
        self.burning.edited.connect(self._edit_part)
        self.solid.clicked.connect(lambda: self._edit_part("solid", self.solid.isChecked()))
        self.parts.activated.connect(lambda _: self._refresh())
        for form in (self.traits, self.burning):
            form.finished.connect(session.selection.finish_edit)
        self._prefab_section = QWidget()
        self._mix_section = QWidget()
        self._shares = QFormLayout()
        self._prefab_section.setLayout(column(row(self.parts, self.solid), self.burning))
        self._mix_section.setLayout(
            column(
                label("The mix", "heading"), self._shares, label("Ctrl-click in Assets adds a plant to it.", "muted")
            )
        )
        self.shares: dict[str, tuple[QSlider, QLabel]] = {}
        self.setLayout(
            column(
                row(self.name, button(actions["asset.remove"])), self.traits, self._prefab_section, self._mix_section
            )
        )
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        selected = self._session.extension(AssetChoice).selected
        if selected:
            self.name.show_name(selected.name)
            self.name.setReadOnly(isinstance(selected, Species) and is_built_in(selected.id))
            self._prefab_section.setVisible(isinstance(selected, Prefab))
            for widget in (self.traits, self._mix_section):
                widget.setVisible(isinstance(selected, Species))
        if isinstance(selected, Species):
            self.traits.show_record(traits_of(self._session.world, selected))
            self._show_mix()
        elif selected:
            if (ids := [part.id for part in selected.parts]) != self._part_ids:
                self._part_ids = ids
                self.parts.clear()
                self.parts.addItems(ids)
            part = selected.parts[self.parts.currentIndex()]
            self.burning.show_record(part)
            self.solid.setChecked(part.solid)

    def _edit_part(self, field: str, value: float) -> None:
        part = self.parts.currentText()
        self._session.extension(AssetChoice).edit((part, field), part=part, **{field: value})

    def _show_mix(self) -> None:
        assets = self._session.extension(AssetChoice)
        mix = assets.mix
        if list(self.shares) != list(mix):
            while self._shares.rowCount():
                self._shares.removeRow(0)
            self.shares = {id: (mouse_only(QSlider(Qt.Orientation.Horizontal), "Its share"), label()) for id in mix}
            for id, (slider, percent) in self.shares.items():
                slider.setRange(1, 100)
                slider.setValue(round(mix[id]))
                slider.valueChanged.connect(partial(assets.set_share, id))
                percent.setFixedWidth(38)
                self._shares.addRow(label(assets.species[id].name[:16], "muted"), row(slider, percent))
        for id, (slider, percent) in self.shares.items():
            slider.setEnabled(len(mix) > 1)
            percent.setText(f"{mix[id] / sum(mix.values()):.0%}")
