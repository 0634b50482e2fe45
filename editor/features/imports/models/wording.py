"""What the import dialog says of one model, and of all of them."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from pyrelago.editor.features.imports.models.entry import KitEntry
from pyrelago.editor.features.imports.models.painting import PERSON_M
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.survey import WorldModel, file_name
from pyrelago.world.exchange.model_files import ModelFile
from pyrelago.world.exchange.models import ImportedModel

_MAX_LISTED = 4
_MAX_NOTES = 2
_LOWEST_BUILDING_M = 2.2


def length_text(metres: float) -> str:
    """Return a length to about three figures, with its unit."""
    return f"{metres:,.{0 if metres >= 100 else 1 if metres >= 10 else 2 if metres >= 0.1 else 3}f} m"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "2 models"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """Return the first few of some names, and a count of the rest."""
    rest = len(names) - _MAX_LISTED
    return ", ".join(name[:40] for name in names[:_MAX_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def import_notes(imported: Sequence[ImportedModel]) -> list[str]:
    """Return what the first few of some imported models have replaced or are called, and a count of the rest."""
    notes = [model.note for model in imported if model.note]
    rest = len(notes) - _MAX_NOTES
    return notes[:_MAX_NOTES] + [f"{rest:,} more replaced an asset, or took another id."] * (rest > 0)


def tile_caption(entry: KitEntry) -> str:
    """Return the line under a model's name: what it is, and how tall."""
    if entry.error:
        return "Cannot be used"
    size_m = entry.size_m
    return " · ".join(filter(None, [(entry.use or "").title(), length_text(size_m[1]) if size_m else "…"]))


def entry_facts(plan: KitPlan, entry: KitEntry) -> str:
    """Return a few lines about one model."""
    lines = [file_name(entry.origin)]
    if (size_m := entry.size_m) and entry.facts:
        width_m, _, depth_m = size_m
        lines[0] += f", {counted(entry.facts.triangle_count, 'triangle')}"
        lines.append(f"{length_text(width_m)[:-2]} × {length_text(depth_m)} on the ground.")
        if entry.use == "building" and entry.facts.node_count > 1:
            lines.append(f"Its {entry.facts.node_count:,} nodes become parts that burn and fall.")
    is_replacement = plan.replaced_by(entry) is not None
    if isinstance(entry.origin, WorldModel) and not is_replacement:
        lines.append("It becomes a new asset, and the old one stays.")
    elif is_replacement and (isinstance(entry.origin, ModelFile) or entry.whole):
        lines.append("It replaces the asset of this name, wherever that is placed.")
    if tags := plan.tags_of(entry):
        lines.append(f"Tags: {', '.join(tags)}")
    return "\n".join(lines)


def entry_warnings(entry: KitEntry) -> list[str]:
    """Return all that is wrong or doubtful about one model, with its file's name in place of its path."""
    warnings = [*filter(None, [entry.problem]), *(entry.facts.warnings if entry.facts else ())]
    path = str(entry.origin.path) if isinstance(entry.origin, ModelFile) else "\0"
    return [warning.replace(path, file_name(entry.origin)) for warning in warnings]


def kit_summary(plan: KitPlan) -> str:
    """Return how many models are ticked and how tall they are."""
    ticked = plan.ticked
    heights_m = {entry: size_m[1] for entry in ticked if (size_m := entry.size_m)}
    text = counted(len(plan.entries), "model")
    text = text if len(ticked) == len(plan.entries) else f"{len(ticked):,} of {text}"
    if heights_m:
        low, high = (length_text(bound(heights_m.values())) for bound in (min, max))
        text += f", {low} tall" if low == high else f", from {low} to {high} tall"
    text += f". The figure is a person of {PERSON_M:g} m."
    if unread := sum(entry.surveyed is None for entry in plan.entries):
        text += f" Reading {unread:,} more…"
    return text


def kit_warnings(plan: KitPlan) -> list[str]:
    """Return one line of any sign of a wrong scale, and of the models that would be left out, or no line."""
    ticked = plan.ticked
    sentences = []
    buildings_m = [size_m[1] for entry in ticked if entry.use == "building" and (size_m := entry.size_m)]
    if buildings_m and max(buildings_m) < _LOWEST_BUILDING_M:
        sentences.append("No building is high enough to stand in. Set the Scale, or one model's Height.")
    if unusable := [entry.name for entry in ticked if entry.problem]:
        sentences.append(f"{listed(unusable)} cannot come in. Click one to see why.")
    return [" ".join(sentences)] if sentences else []


def pack_offer(packs: Sequence[KitEntry]) -> str:
    """Return the words on the tick that splits some packs."""
    if len(packs) > 1:
        return f"Split the {len(packs):,} files that hold several things side by side, each thing to a model of its own"
    things = packs[0].facts.things if packs[0].facts else []
    return f"Split {file_name(packs[0].origin)[:40]} into its {len(things):,} things: {listed(things)}"


def missing_text(names: Sequence[str]) -> str:
    """Return the names of some missing files, or that all have been found."""
    bare = list(dict.fromkeys(PureWindowsPath(name).name for name in names))
    return f"Not found: {listed(bare)}. Look in" if bare else "The missing textures were found in"
