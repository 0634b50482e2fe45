"""`KitPlan`: the models in the import dialog, the choices about them, and the edit that those come to."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from psygnal import Signal

from pyrelago.editor.features.imports.models.entry import KitEntry
from pyrelago.editor.features.imports.models.guesses import folder_tags, preset_by_name, use_by_name
from pyrelago.editor.features.imports.models.survey import ModelOrigin, ModelSurveyor, WorldModel
from pyrelago.world.assets.burn_presets import BurnPreset
from pyrelago.world.assets.sources.model import ModelOptions, ModelUse
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.record import natural_order, unused_name
from pyrelago.world.edits.asset_batches import distinct_tags
from pyrelago.world.exchange.model_files import ModelFile
from pyrelago.world.exchange.models import ImportedModel, ModelRequest, import_requested
from pyrelago.world.exchange.reimport import ReimportRequest, reimport_models
from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES
from pyrelago.world.model.art import ArtUser, source_assets
from pyrelago.world.model.world import World

KitEdit = Callable[[World, Callable[[ImportedModel], object], Warn, Progress], World]


class KitPlan:
    """What is to be imported, and how. A model that replaces an earlier one starts with that one's options."""

    listed = Signal()
    """Entries have come or gone."""
    changed = Signal()
    """A choice has been made."""

    def __init__(self, world: World) -> None:
        self.entries: list[KitEntry] = []
        self.texture_folder: Path | None = None
        self.uses_folder_tags = True
        self.more_tags: Sequence[str] = ()
        self._scale: float | None = None
        self._in_world = dict(_world_entries(world))
        self._by_name = {entry.name.casefold(): entry for entry in self._in_world.values()}

    @property
    def ticked(self) -> list[KitEntry]:
        """The entries that are to come in."""
        return [entry for entry in self.entries if entry.ticked]

    @property
    def packs(self) -> list[KitEntry]:
        """The ticked files that hold things side by side, or that have been split."""
        wholes = dict.fromkeys(entry.whole or entry for entry in self.ticked if entry.whole or _is_pack(entry))
        return list(wholes)

    @property
    def missing(self) -> list[str]:
        """The names of the files that the ticked models name, and that were not found."""
        return list(dict.fromkeys(name for entry in self.ticked if entry.facts for name in entry.facts.missing))

    @property
    def scale_range(self) -> tuple[float, float]:
        """The least and the greatest of the entries' scales."""
        scales = [entry.scale for entry in self.entries] or [self._scale or 1.0]
        return min(scales), max(scales)

    def add_files(self, files: Iterable[ModelFile]) -> None:
        """List the files that are not listed yet. Of a model in several formats, only the best is ticked."""
        listed = {entry.origin.path for entry in self.entries if isinstance(entry.origin, ModelFile)}
        names = [entry.name for entry in self.entries]
        new = sorted(
            (file for file in files if file.path not in listed), key=lambda file: natural_order(file.path.stem)
        )
        best = {file.path.with_suffix(""): file for file in sorted(new, key=_format_rank, reverse=True)}
        for file in new:
            is_best = best[file.path.with_suffix("")] is file
            name = file.name.removesuffix(f" ({file.path.suffix[1:].lower()})")
            entry = self._new_entry(file, name if is_best else f"{name[:72]} ({file.path.suffix[1:].lower()})")
            entry.name = unused_name(entry.name, names, str.casefold)
            entry.ticked = is_best
            self.entries.append(entry)
        inherited = {entry.scale for entry in self.entries if self.replaced_by(entry)}
        if self._scale is None and len(inherited) == 1:
            self._rescale([entry for entry in self.entries if not self.replaced_by(entry)], inherited.pop())
        self.listed.emit()

    def add_assets(self, users: Iterable[ArtUser]) -> None:
        """List those of some species and prefabs that have a source."""
        self.entries += [replace(self._in_world[user]) for user in users if user in self._in_world]
        self.listed.emit()

    def replaced_by(self, entry: KitEntry) -> KitEntry | None:
        """Return the entry of the asset in the world that an entry would take the place of, if there is one."""
        old = self._by_name.get(entry.name.casefold())
        if isinstance(entry.origin, WorldModel) and not entry.whole:
            old = self._in_world[entry.origin.user]
        return old if old and (old.use == "plant") == (entry.use == "plant") else None

    def tags_of(self, entry: KitEntry) -> tuple[str, ...]:
        """Return the tags that a model is to have."""
        own = folder_tags(entry.origin) if self.uses_folder_tags and isinstance(entry.origin, ModelFile) else ()
        return distinct_tags([*entry.old_tags, *own, *self.more_tags])

    def set_scale(self, scale: float) -> None:
        """Give every model one scale."""
        self._scale = scale
        self._rescale({*self.entries, *(entry.whole for entry in self.entries if entry.whole)}, scale)
        self.changed.emit()

    def set_height(self, entry: KitEntry, height_m: float) -> None:
        """Give every model the scale at which one of them is this tall."""
        if (size_m := entry.size_m) and size_m[1] and height_m:
            self.set_scale(min(max(float(f"{entry.scale * height_m / size_m[1]:.6g}"), 1e-6), 1e6))

    def set_use(self, entries: Iterable[KitEntry], use: ModelUse | None) -> None:
        """Say what some models are, or with None go back to the guesses."""
        self.set_fields(entries, chosen_use=use)

    def set_preset(self, entries: Iterable[KitEntry], preset: BurnPreset | None, *, guessed: bool = False) -> None:
        """Say what some models burn like, or go back to the guesses."""
        for entry in entries:
            entry.preset = entry.guessed_preset if guessed else preset
        self.changed.emit()

    def set_fields(self, entries: Iterable[KitEntry], **fields: Any) -> None:
        """Give some entries these values."""
        for entry in entries:
            vars(entry).update(fields)
        self.changed.emit()

    def set_options(self, entries: Iterable[KitEntry], **changes: Any) -> None:
        """Change some of the options that some models are read with."""
        for entry in entries:
            entry.options = entry.options.replace(**changes)
        self.changed.emit()

    def set_leafy(self, entry: KitEntry, surface: str, is_leafy: bool) -> None:
        """Say whether one of a plant's surfaces burns away."""
        leaves, wood = ({*names} - {surface} for names in (entry.options.leaves, entry.options.wood))
        (leaves if is_leafy else wood).add(surface)
        self.set_options([entry], leaves=sorted(leaves), wood=sorted(wood))

    def set_texture_folder(self, folder: Path | None) -> None:
        """Name a folder in which to look for missing textures."""
        self.texture_folder = folder
        self.changed.emit()

    def set_split(self, wholes: Sequence[KitEntry], is_split: bool) -> None:
        """List the things in some files in their place, or those files whole again."""
        entries: list[KitEntry] = []
        taken = {entry.name.casefold() for entry in self.entries if entry not in wholes}
        for entry in self.entries:
            if is_split and entry in wholes and entry.facts and entry.facts.things:
                for root in entry.facts.things:
                    name = root[:80].strip() or entry.name
                    name = unused_name(name, taken, str.casefold) if name.casefold() in taken else name
                    taken.add(name.casefold())
                    entries.append(self._part_of(entry, root, name))
            else:
                entries.append(entry.whole if entry.whole and entry.whole in wholes and not is_split else entry)
        self.entries = list(dict.fromkeys(entries))
        self.listed.emit()

    def edit(self) -> KitEdit:
        """Return the edit that the choices come to now, for a worker to run, or raise `InputError`."""
        ticked = self.ticked
        if not ticked:
            raise InputError("Tick the models to import." if self.entries else "Add some models first.")
        unusable = [entry for entry in ticked if entry.problem]
        if len(unusable) == len(ticked) or (unusable and isinstance(unusable[0].origin, WorldModel)):
            raise InputError(f"{unusable[0].name}: {unusable[0].problem}")
        return partial(_import, [(replace(entry), self.tags_of(entry)) for entry in ticked], self.texture_folder)

    def _new_entry(self, origin: ModelOrigin, name: str, root: str | None = None) -> KitEntry:
        if old := self._by_name.get(name.casefold()):
            options = old.options.replace(root=root, from_scene=False)
            entry = replace(old, origin=origin, name=name, options=options)
        else:
            folders = folder_tags(origin)[::-1] if isinstance(origin, ModelFile) else []
            use = use_by_name([name, *folders])
            preset = preset_by_name(name, use)
            entry = KitEntry(origin, name, ModelOptions(use="prop", root=root), use, preset, preset=preset)
        if self._scale:
            self._rescale([entry], self._scale)
        return entry

    def _part_of(self, whole: KitEntry, root: str, name: str) -> KitEntry:
        part = self._new_entry(whole.origin, name, root)
        if not self.replaced_by(part):
            part.options = whole.options.replace(root=root, scale=whole.scale, height_m=None, leaves=(), wood=())
            part.old_tags = whole.old_tags
        return replace(part, whole=whole, chosen_use=whole.chosen_use, preset=whole.preset or part.preset)

    def _rescale(self, entries: Iterable[KitEntry], scale: float) -> None:
        for entry in entries:
            entry.options = entry.options.replace(scale=scale, height_m=None)


def _world_entries(world: World) -> Iterable[tuple[ArtUser, KitEntry]]:
    traits = {prototype.traits.id: prototype.traits for prototype in world.prototypes}
    for user, asset in source_assets(world):
        source = asset.source
        record = traits[user.id] if user.kind == "species" else world.prefabs[user.id]
        entry = KitEntry(WorldModel(user, asset), record.name, source.options, source.use, old_tags=record.tags)
        if user.kind == "species" and source.size_m[1]:
            entry.height_factor = traits[user.id].height_m / source.size_m[1]
        yield user, entry


def _is_pack(entry: KitEntry) -> bool:
    return bool(entry.facts and entry.facts.is_pack and not entry.options.from_scene)


def _format_rank(file: ModelFile) -> int:
    return MODEL_SUFFIXES.index(file.path.suffix.lower())


def _import(
    chosen: list[tuple[KitEntry, tuple[str, ...]]],
    texture_folder: Path | None,
    world: World,
    imported: Callable[[ImportedModel], object],
    warn: Warn,
    progress: Progress,
) -> World:
    """Import some entries, with their tags. Those that the dialog had not yet seen are guessed as it would have."""
    surveyor = ModelSurveyor()
    for entry in track_progress([entry for entry, _ in chosen if entry.use is None], "Looking at them", progress):
        with suppress(InputError):  # the import says why
            key = entry.survey_key(texture_folder)
            entry.guessed_use = "plant" if surveyor.is_plant(entry.origin, key, progress) else "prop"
    new = []
    again = []
    for entry, tags in chosen:
        if isinstance(entry.origin, WorldModel):
            again.append(ReimportRequest(entry.origin.user, entry.name, entry.final_options, entry.preset, tags))
        else:
            file = entry.origin._replace(name=entry.name)
            new.append(ModelRequest(file, entry.final_options, burns=entry.preset, tags=tags))
    shared: dict[str, Any] = {
        "texture_folder": texture_folder,
        "imported": imported,
        "warn": warn,
        "progress": progress,
    }
    if again:
        return reimport_models(world, again, **shared)
    return import_requested(world, new, skip_unusable=True, **shared)
