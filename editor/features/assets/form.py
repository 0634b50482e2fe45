"""The form for the selected species and prefabs, and for the shares of the plant mix."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLabel, QSlider, QWidget

from pyrelago.editor.app.dialogs.scene_field import SceneField
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import button, column, label, mouse_only, row, text_label
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.features.assets.shared_values import burn_values, shared_preset, shared_tags
from pyrelago.world.assets.burn_presets import BURN_PRESETS
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.assets.prototype import PrototypeTraits
from pyrelago.world.edits.asset_batches import distinct_tags
from pyrelago.world.model.species import Species, is_built_in, traits_of

_MAX_SHARES = 32
_MAX_NAMED = 4
_TITLE_WIDTH = 62
_MAX_TAGS_TEXT = 3000


class AssetForm(QWidget):
    """Edits the selected assets' tags and burning, all at once; and one species' traits, or one prefab's parts."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        assets = self._assets = session.extension(AssetChoice)
        self._shown: object = None
        self._tags: tuple[str, ...] = ()
        self._part_ids: list[str] = []
        self.name = NameField("Its name", lambda name: assets.edit(name=name))
        self.title = label(style="heading")
        self.names = text_label("muted")
        self.tags = NameField("Words to find them by, with commas between. Of several, those that all have", self._tag)
        self.tags.setMaxLength(_MAX_TAGS_TEXT)
        self.scene = SceneField(session, "The game's scene that is instanced in its place", assets.set_scene)
        self._fields = QFormLayout()
        self.preset = mouse_only(QComboBox(), "Sets the numbers, of every part")
        self.preset.addItems(["Custom", *(preset.name for preset in BURN_PRESETS)])
        self.traits = RecordForm(PrototypeTraits)
        self.burning = RecordForm(Part)
        self.all_burning = RecordForm(Part, across=2)
        self.parts = mouse_only(QComboBox(), "The part that is edited")
        self.solid = mouse_only(QCheckBox("Solid"), "The wind and ground fire go round it while it stands")
        self.shares: dict[str, tuple[QSlider, QLabel]] = {}
        self._prefab_section = QWidget()
        self._mix_section = QWidget()
        self._shares = QFormLayout()
        self._lay_out(actions)
        self.preset.activated.connect(self._choose_preset)
        self.traits.edited.connect(lambda field, value: assets.edit(field, **{field: value}))
        self.burning.edited.connect(self._edit_part)
        self.all_burning.edited.connect(assets.set_burn_value)
        self.solid.clicked.connect(lambda: self._edit_part("solid", self.solid.isChecked()))
        self.parts.activated.connect(lambda _: self._show_single())
        for form in (self.traits, self.burning, self.all_burning):
            form.finished.connect(session.selection.finish_edit)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _lay_out(self, actions: Actions) -> None:
        self.parts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        part_row = row(self.parts, self.solid)
        part_row.setStretchFactor(self.parts, 1)
        self._prefab_section.setLayout(column(part_row, self.burning))
        hint = label("Ctrl-click in Assets adds a plant to it.", "muted")
        self._mix_section.setLayout(column(label("The mix", "heading"), self._shares, hint))
        heading = row(self.name, self.title, button(actions["asset.remove"]))
        heading.setStretchFactor(self.title, 1)
        fields = self._fields
        fields.setVerticalSpacing(4)
        for text, field in (("Tags", self.tags), ("Scene", self.scene), ("Burns like", self.preset)):
            title = label(text, "muted")
            title.setMinimumWidth(_TITLE_WIDTH)
            fields.addRow(title, field)
        forms = self.traits, self._prefab_section, self.all_burning
        self.setLayout(column(heading, self.names, fields, *forms, self._mix_section))

    def _refresh(self) -> None:
        world = self._session.world
        selected = self._assets.selected_assets
        if not selected:
            return
        is_mix = {(type(one), one.id) for one in selected} <= {(Species, id) for id in self._assets.mix}
        self._mix_section.setVisible(is_mix and len(self._assets.mix) <= _MAX_SHARES)
        if not self._mix_section.isHidden():
            self._show_mix()
        inputs = self._session.selection.items, world.prototypes, world.prefabs
        if inputs == self._shown:
            return
        self._shown = inputs
        single = self._assets.selected
        self.name.setVisible(single is not None)
        self._fields.setRowVisible(self.scene, single is not None)
        self.title.setText(f"{len(selected):,} assets")
        self.title.setVisible(single is None)
        self.names.setText(", ".join(one.name for one in selected[:_MAX_NAMED]) + "…" * (len(selected) > _MAX_NAMED))
        self.names.setVisible(single is None)
        self.traits.setVisible(isinstance(single, Species))
        self._prefab_section.setVisible(isinstance(single, Prefab))
        self.all_burning.setVisible(single is None)
        self._tags = shared_tags(map(self._assets.tags_of, selected))
        self.tags.show_name(", ".join(self._tags))
        self.preset.setCurrentIndex((None, *BURN_PRESETS).index(shared_preset(world, selected)))
        if single:
            self._show_single()
        else:
            values = burn_values(world, selected)
            self.all_burning.show_values({name: own or [Part.quantities()[name].low] for name, own in values.items()})
            for name, own in values.items():
                self.all_burning.show_field(name, bool(own))

    def _show_single(self) -> None:
        selected = self._assets.selected
        if selected:
            self.name.show_name(selected.name)
            self.name.setReadOnly(isinstance(selected, Species) and is_built_in(selected.id))
        if isinstance(selected, Species):
            traits = traits_of(self._session.world, selected)
            self.traits.show_record(traits)
            self.scene.show_scene(traits.scene)
        elif selected:
            self.scene.show_scene(selected.scene)
            if (ids := [part.id for part in selected.parts]) != self._part_ids:
                self._part_ids = ids
                self.parts.clear()
                self.parts.addItems(ids)
            part = selected.parts[self.parts.currentIndex()]
            self.burning.show_record(part)
            self.solid.setChecked(part.solid)

    def _choose_preset(self, index: int) -> None:
        if index:
            self._assets.apply_preset(BURN_PRESETS[index - 1])

    def _tag(self, text: str) -> None:
        tags = distinct_tags(text.split(","))
        self._assets.change_tags(tags, [tag for tag in self._tags if tag not in tags])

    def _edit_part(self, field: str, value: float) -> None:
        part = self.parts.currentText()
        self._assets.edit((part, field), part=part, **{field: value})

    def _show_mix(self) -> None:
        assets = self._assets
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
