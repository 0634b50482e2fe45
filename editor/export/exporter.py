"""What a plug-in provides to add an export target, and what it is given to write."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.export.stamps import fields_except, stamp_of
from pyrelago.editor.export.steps import ExportSteps
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.world import World

_NO_DEFINITIONS = {"islands", "scenarios", "home", "budgets", "growth", "assemblies", "provenance"}


@dataclass(frozen=True)
class ExportJob:
    """One export in progress: what to write, and where."""

    world: World
    islands: tuple[ExportedIsland, ...]
    """The islands that the level is to have. With `--island`, those may be fewer than the world's."""
    staging: StagingFolder
    progress: Progress
    steps: ExportSteps

    @property
    def definitions(self) -> dict[str, object]:
        """The world's fields that any island's files may depend on, by name."""
        return fields_except(self.world, _NO_DEFINITIONS)

    @cached_property
    def definitions_stamp(self) -> str:
        """A stamp of the `definitions`."""
        return stamp_of(self.definitions)


@dataclass(frozen=True)
class LevelLayout:
    """Where an exporter keeps each island's files, so that one island can be updated and the others carried over."""

    index_file: str
    """The file that names all the others. Exporters that have the same one take each other's place in a folder."""
    meshes_folder: str
    islands_prefix: str = ""
    """What comes before the name of each island's folder."""
    textures_folder: str = ""
    """Where the images that islands share are, if the exporter has any. Like the meshes, they are carried over."""
    common_folder: str = ""
    """Where the files are that all the levels in one folder have in common, if it can hold several."""

    @property
    def shared_folders(self) -> list[str]:
        """The folders whose files any island may need."""
        return [folder for folder in (self.meshes_folder, self.textures_folder) if folder]


@dataclass(frozen=True)
class Exporter:
    """An export target, as a plug-in's `pyrelago_exporters` hook returns it.

    `write` only has to put files into `job.staging`. Pyrelago then moves them into the user's folder, all or none,
    keeps files that the user has edited, and removes those that the exporter no longer writes.
    """

    id: str
    """What `--target` takes."""
    title: str
    description: str
    """Shown, with the title, in the export dialog."""
    write: Callable[[ExportJob], None]
    _: KW_ONLY
    main_file: str = ""
    """The file to open first, which the command names when it has written it."""
    order: int = 100
    """Exporters are listed from the lowest to the highest."""
    layout: LevelLayout | Callable[[World], LevelLayout] | None = None
    """With a layout, `write` must leave out the islands that are `is_carried`. Without one, no island ever is."""

    def __post_init__(self) -> None:
        if not (self.id and all(isinstance(text, str) for text in (self.id, self.title, self.description))):
            raise TypeError("An exporter needs an id, a title and a description, each a string.")
        if not (callable(self.write) and isinstance(self.order, int)):
            raise TypeError("An exporter's write must be a function, and its order a whole number.")

    def layout_for(self, world: World) -> LevelLayout | None:
        """Return the layout of a world's level, if the exporter has one."""
        return self.layout(world) if callable(self.layout) else self.layout
