"""Drawing an island's plants: the resident chunks, the woods beyond them, and their shadows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Pool
from pyrelago.editor.render.painter import Painter
from pyrelago.editor.render.plant_atlas import PlantAtlas
from pyrelago.editor.render.plant_list import PlantList
from pyrelago.editor.render.plant_picking import GROUP, IMPOSTORS, ROWS, STILL, SWAYING, Outlook, casters, grouped, pick
from pyrelago.editor.render.programs import Uniforms
from pyrelago.editor.render.shadows import shade_square
from pyrelago.streaming.budget import Memory, Use
from pyrelago.streaming.island_stream import Resident
from pyrelago.streaming.vegetation import STANDING
from pyrelago.world.arrays import Array, frozen
from pyrelago.world.island import Island
from pyrelago.world.plants import CHUNK_M, chunk_counts

_FIRST_ROOM = 16_384
_LIST_ROOM = 200_000
_EVERYWHERE = (0.0, 0.0, 1e9)
_NO_CHUNKS = np.zeros((1, 1), np.bool_)


def batches(room: int) -> tuple[Array, Array, Array]:
    swaying, still, impostors = (np.zeros((room, sum(row.values())), np.float32) for row in ROWS)
    return swaying, still, impostors


class PlantPass:
    def __init__(self, pool: Pool, island: Island, painter: Painter, resident: Resident) -> None:
        self._island_id, self._painter = island.id, painter
        self._atlas = PlantAtlas(island.id, painter, resident.models)
        self._near = self._new_list(island)
        self._woods, self._wood_groups = np.empty(0, STANDING), np.empty(0, GROUP)
        self._batches = batches(_FIRST_ROOM)
        self._buffers = [pool.instances("plants", **row) for row in ROWS]
        self._casters = pool.instances("shadows", **ROWS[IMPOSTORS])
        self._crowding = 1.0
        """What the sizes at which plants become meshes are multiplied by, to keep to the quality's meshlets."""

    def update(self, resident: Resident) -> None:
        woods = resident.survey.woods
        if remodelled := self._atlas.models is not resident.models and self._atlas.models != resident.models:
            self._atlas.pool.delete()
            self._atlas = PlantAtlas(self._island_id, self._painter, resident.models)
            self._near = self._new_list(resident.island)
        if remodelled or woods is not self._woods:
            self._woods, self._wood_groups = woods, grouped(woods, 0, len(woods), self._atlas.shapes)
        self._near.follow(resident.plants)

    def prepare(self, frame: Frame) -> None:
        counts = self._pick(frame) if frame.scene.shows_plants else (0, 0, 0)
        for buffer, rows, count in zip(self._buffers, self._batches, counts, strict=True):
            buffer.fill(rows[: max(count, frame.warming)])

    def draw(self, frame: Frame) -> None:
        uniforms, fire = {**frame.uniforms, **self._atlas.uniforms}, frame.defines & {"FIRE"}
        swaying, still, impostors = self._buffers
        for instances, defines in ((swaying, fire | {"SWAY"}), (still, fire)):
            if instances.count:
                self._painter.draw("plant", uniforms, self._atlas.corners, instances, defines=defines)
        if impostors.count:
            self._painter.draw("impostor", uniforms, self._painter.quad, impostors, defines=fire, strip=True)

    def uses(self) -> Iterator[Use]:
        yield from self._atlas.pool.uses()
        yield Use(
            Memory.RAM, self._island_id, "plants", self._near.plants.nbytes + sum(one.nbytes for one in self._batches)
        )

    def delete(self) -> None:
        self._atlas.pool.delete()

    def outline(self, frame: Frame) -> object:
        """Differs whenever the near plants' shadows may. With no such plants it is None."""
        x, z, half_m = shade_square(frame)
        rows, columns = (range(int((at - half_m) // CHUNK_M), int((at + half_m) // CHUNK_M) + 1) for at in (z, x))
        chunks = self._near.chunks if frame.scene.plants else {}
        near = {key: id(plants) for key, plants in chunks.items() if key[0] in rows and key[1] in columns}
        return (near, self._atlas) if near else None

    def cast(self, frame: Frame, uniforms: Uniforms) -> None:
        """Lay each near plant's outline on the map of shadows."""
        plants = self._near.plants, self._near.groups, self._atlas.shapes, *shade_square(frame)
        count = casters(*plants, self._batches[IMPOSTORS])
        if self._make_room(count):
            casters(*plants, self._batches[IMPOSTORS])
        instances = self._casters.fill(self._batches[IMPOSTORS][: max(count, frame.warming)])
        self._painter.draw("shade", {**uniforms, **self._atlas.uniforms}, self._painter.quad, instances, strip=True)

    def _new_list(self, island: Island) -> PlantList:
        return PlantList(self._atlas.shapes, chunk_counts(island.grid), _LIST_ROOM if island.plants.chunks else 0)

    def _make_room(self, rows: int) -> bool:
        """Returns whether more was needed."""
        if needed := rows > len(self._batches[0]):
            self._batches = batches(2 * rows)
        return needed

    def _pick(self, frame: Frame) -> list[int]:
        """Returns how many instances each batch has."""
        scene, quality, shapes = frame.scene, frame.quality, self._atlas.shapes
        grid, wind = scene.island.grid, frozen(scene.surroundings.resident.survey.overviews["wind"])
        crowding = self._crowding if quality.meshlets else 1.0
        limits = quality.fine_px * crowding, quality.mesh_px * crowding, float(quality.least_px), float(quality.woods_m)
        where = (
            frame.eye,
            frame.centre,
            _EVERYWHERE if scene.shows_streaming else frame.brush,
            scene.wind,
        )
        view = Outlook(*where, float(grid.overview_step * grid.spacing_m), frame.pixel_angle, *limits)
        counts = np.zeros(3, np.int64)
        woods = self._wood_groups[:0] if scene.shows_streaming else self._wood_groups
        pick(self._near.plants, self._near.groups, _NO_CHUNKS, shapes, frame.planes, wind, view, self._batches, counts)
        pick(
            self._woods,
            woods,
            self._near.holds,
            shapes,
            frame.planes,
            wind,
            view,
            self._batches,
            counts,
        )
        found: list[int] = counts.tolist()
        if self._make_room(max(found)):
            return self._pick(frame)
        if quality.meshlets:
            excess = (found[SWAYING] + found[STILL]) / quality.meshlets
            self._crowding = max(crowding * min(max(excess**0.25, 0.95), 1.3), 1.0)
        return found
