"""Writing one island of a Godot project, in steps, so that only what has changed is worked out."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.godot import pieces
from pyrelago.editor.export.godot.baked_fire import write_baked_fire
from pyrelago.editor.export.godot.encoding import resource_bytes, variant_bytes
from pyrelago.editor.export.godot.land.terrain import outline_data, overview_data
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.godot.pieces import LevelPiece
from pyrelago.editor.export.islands import ExportedIsland, layers_in_use
from pyrelago.editor.export.stamps import stamp_of
from pyrelago.editor.export.steps import StepFacts
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.assets.sources.model import SourceModel
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.progress import track_progress
from pyrelago.world.model.world import World

_WORLD_FIELDS_IN_PIECES = {"palette", "fire", "presentation", "prototypes", "prefabs", "art"}
"""What a piece takes from these is in its own stamp. Any other field of the world is in the stamp of each file."""
_INDEX_FACT = "in the index"


class IndexedIsland(NamedTuple):
    """What `level.res` has of one island."""

    entry: dict[str, Any]
    stamps: dict[str, str]
    """The stamp of each of its pieces, and of the models and images that it uses."""

    @property
    def checksum(self) -> str:
        """A checksum of both."""
        return stamp_of(variant_bytes(self.entry), self.stamps)


def export_island(job: ExportJob, exported: ExportedIsland, previous: Callable[[], dict[str, Any]]) -> IndexedIsland:
    """Write what has changed of an island. `previous` returns what `read_level_resource` does of the last export."""
    id = exported.island.id
    prefix = f"islands/{id}/"
    found: list[IndexedIsland] = []

    def write() -> StepFacts:
        found.append(indexed := _IslandWriter(job, exported).write())
        others = sorted(name for name in indexed.stamps if not name.startswith(prefix))
        return {_INDEX_FACT: indexed.checksum, **{name: indexed.stamps[name] for name in others}}

    def confirm(facts: StepFacts) -> StepFacts | None:
        level = previous()
        entry: dict[str, Any] = next((entry for entry in level["islands"] if entry["id"] == id), {})
        stamps = {name: stamp for name, stamp in level["stamps"].items() if name.startswith(prefix) or name in facts}
        found.append(IndexedIsland(entry, stamps))
        return facts if found[-1].checksum == facts.get(_INDEX_FACT) else None

    job.steps.run(
        f"{job.world.game.level_folder}/{exported.folder}", (job.definitions_stamp, exported.inputs), write, confirm
    )
    return found[-1]


class _IslandWriter:
    def __init__(self, job: ExportJob, exported: ExportedIsland) -> None:
        self._job = job
        self._exported = exported
        self._folder = f"{job.world.game.level_folder}/{exported.folder}"
        self._stamps: dict[str, str] = {}
        others = {name: value for name, value in job.definitions.items() if name not in _WORLD_FIELDS_IN_PIECES}
        self._art_inputs = stamp_of(others, _changed_sources(job.world))
        self._region_inputs = stamp_of(others, exported.island.grid, [one.traits for one in job.world.prototypes])

    def write(self) -> IndexedIsland:
        """Write the island's regions, art, objects and fires."""
        exported = self._exported
        world = exported.world
        island = exported.island
        grid = island.grid
        progress = self._job.progress
        conditions = exported.conditions
        flow = exported.flow_map(progress)
        used_prototypes = set[int]()
        for key in track_progress(grid.regions_in(grid.rect), f"Writing {island.name}", progress):
            land = *pieces.layer_pieces(island, key, layers_in_use(island)), pieces.water_mesh_piece(island, key)
            layers = (piece for piece in land if piece.stamp != pieces.BLANK_STAMP)
            region = *layers, pieces.bend_piece(island, flow, key), pieces.plants_piece(conditions, key)
            used_prototypes.update(self._write_region(key, region))
        models = [
            *(pieces.plant_model_piece(world, index) for index in sorted(used_prototypes)),
            *pieces.prop_model_pieces(world, island),
        ]
        for model in track_progress(models, "Writing meshes", progress):
            self._write_shared(model)
        ground = pieces.ground_piece(world, island)
        for texture in track_progress(list(ground.images()), "Writing ground textures", progress):
            self._write_shared(texture)
        for name, data in (("overview", overview_data(island, flow)), ("objects", objects_data(conditions, flow))):
            piece = LevelPiece.from_data(f"islands/{island.id}/{name}", data)
            self._write_piece(f"{self._folder}/{name}", piece, ())
        for scenario, stem in exported.scenario_stems:
            fire = FireConditions.from_world(world, scenario, island)
            write_baked_fire(self._job, f"{self._folder}/fire_{stem}", fire, flow)
        entry = {
            "id": island.id,
            "name": island.name,
            "folder": exported.folder,
            "outline": outline_data(island),
            "west": float(grid.origin[0]),
            "north": float(grid.origin[1]),
            "spacing_m": float(grid.spacing_m),
            "rows": grid.rows,
            "columns": grid.columns,
            "side": grid.region_side,
        }
        for piece in (pieces.markers_piece(island), ground):
            self._stamps[piece.name] = piece.stamp
            entry |= piece.data()
        return IndexedIsland(entry, self._stamps)

    def _write_region(self, key: TileKey, region: tuple[LevelPiece, ...]) -> list[int]:
        """Write one region's pieces as a file, and its far trees as another. Return its plants' prototypes."""
        stem = f"{self._folder}/region_{key[0]}_{key[1]}"
        stamps = {piece.name: piece.stamp for piece in region}
        self._stamps |= stamps

        def write() -> StepFacts:
            rect = self._exported.island.grid.region_rect(key)
            data = {name: value for piece in region for name, value in piece.data().items()}
            data |= {"top": rect.top, "left": rect.left, "rows": rect.shape[0], "columns": rect.shape[1]}
            if forest := data.pop("forest"):
                self._job.staging.write(f"{self._folder}/forest_{key[0]}_{key[1]}.res", resource_bytes(forest))
            self._job.staging.write(f"{stem}.res", resource_bytes(data))
            return {"prototypes": " ".join(map(str, np.unique(data["plants"][:, -1]).astype(int)))}

        return list(map(int, self._job.steps.run(stem, (self._region_inputs, stamps), write)["prototypes"].split()))

    def _write_shared(self, piece: LevelPiece) -> None:
        """Write a model or an image, which other islands may use too."""
        self._write_piece(f"{self._job.world.game.level_folder}/{piece.name}", piece, self._art_inputs)

    def _write_piece(self, stem: str, piece: LevelPiece, inputs: object) -> None:
        """Write a piece as a file of its own, after its images."""

        def write() -> StepFacts:
            images = list(piece.images())
            for image in images:
                self._write_shared(image)
            self._job.staging.write(f"{stem}.res", resource_bytes(piece.data()))
            return {image.name: image.stamp for image in images}

        self._stamps[piece.name] = piece.stamp
        self._stamps |= self._job.steps.run(stem, (piece.stamp, inputs), write)


def _changed_sources(world: World) -> list[str]:
    """Return the checksums of the sources that no longer are what their species or prefabs name."""
    models = *(prototype.mesh for prototype in world.prototypes), *world.prefabs.models.values()
    return sorted(model.asset.checksum for model in models if isinstance(model, SourceModel) and model.is_stale)
