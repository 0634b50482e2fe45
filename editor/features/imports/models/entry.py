"""`KitEntry`: one model in the import dialog, with the designer's choices and what is known of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from pyrelago.editor.features.imports.models.survey import ModelFacts, ModelOrigin, SurveyKey
from pyrelago.world.assets.burn_presets import BurnPreset
from pyrelago.world.assets.sources.model import ModelOptions, ModelUse
from pyrelago.world.core.limits import MAX_PART_M

_MIN_SIZE_M = 0.01


@dataclass(eq=False)
class KitEntry:
    """One model that is to be imported: a file, or one of the things in a file."""

    origin: ModelOrigin
    name: str
    options: ModelOptions
    """Its `use` is not read: the entry's own may still be unknown."""
    guessed_use: ModelUse | None
    """None until the model's shape has been seen, if its names say nothing."""
    guessed_preset: BurnPreset | None = None
    chosen_use: ModelUse | None = None
    preset: BurnPreset | None = None
    """With none, a new model burns as is usual for its use, and an old one as it did."""
    ticked: bool = True
    old_tags: tuple[str, ...] = ()
    height_factor: float = 1.0
    """How much taller than its source a species has been made, which a new scale keeps."""
    whole: KitEntry | None = None
    """The pack that it has been split from."""
    facts: ModelFacts | None = field(default=None, repr=False)
    error: str = ""
    """Why it cannot be read, if it cannot."""
    surveyed: SurveyKey | None = None
    """What the facts or the error are for."""

    @property
    def use(self) -> ModelUse | None:
        """What it is to be, or None if that waits for its survey."""
        return self.chosen_use or self.guessed_use

    @property
    def final_options(self) -> ModelOptions:
        """The options that it is imported with."""
        if self.use == "plant":
            return self.options.replace(use="plant")
        return self.options.replace(use=self.use or "prop", leaves=(), wood=())

    @property
    def scale(self) -> float:
        """What its lengths are multiplied by. For one that was given a height, that is known only from its survey."""
        if self.options.height_m and self.facts and self.facts.size[1]:
            return self.options.height_m / self.facts.size[1]
        return self.options.scale

    @property
    def metres_per_unit(self) -> float:
        """The length in the level of one of its file's units."""
        return self.scale * (self.height_factor if self.use == "plant" else 1)

    @property
    def size_m(self) -> list[float] | None:
        """Its width, height and depth in the level, once it has been surveyed."""
        return [side * self.metres_per_unit for side in self.facts.size] if self.facts else None

    @property
    def problem(self) -> str:
        """Why it cannot be imported as it is, if it cannot."""
        size_m = self.size_m
        if self.error or not size_m:
            return self.error
        if max(size_m) > MAX_PART_M * (1 + 1e-6):
            return f"At this scale its longest side is {max(size_m):,.0f} m, past the limit of {MAX_PART_M:g} m."
        if (size_m[1] if self.use == "plant" else max(size_m)) < _MIN_SIZE_M:
            return f"At this scale it is under {100 * _MIN_SIZE_M:g} cm."
        return ""

    def survey_key(self, texture_folder: Path | None) -> SurveyKey:
        """Return what its facts must be for. Only a model that has lacked a texture depends on that folder."""
        options = self.options
        lacks = self.facts is None or self.facts.missing or (self.surveyed and self.surveyed.texture_folder)
        is_plant = None if self.use is None else self.use == "plant"
        return SurveyKey(
            is_plant, options.root, options.z_up, options.vertex_colours, texture_folder if lacks else None
        )

    def take_facts(self, key: SurveyKey, facts: ModelFacts) -> None:
        """Keep what a survey has found, and settle an open guess by it."""
        if self.guessed_use is None and key.is_plant is None:
            self.guessed_use = "plant" if facts.is_plant else "prop"
        self.facts = facts
        self.error = ""
        self.surveyed = key._replace(is_plant=facts.is_plant)
