"""Merging all the files of two versions of a world with those of their base."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import HEIGHT
from pyrelago.world.core.progress import Progress
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    ISLANDS_FOLDER,
    REGION_GROUPS,
    TEXT_SUFFIX,
    is_art_path,
    is_asset_path,
    island_folder,
    path_parts,
    thing_path,
)
from pyrelago.world.storage.files.text_file import Fields, encode_text
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles, is_same_content
from pyrelago.world.storage.folder.writing import changed_paths
from pyrelago.world.storage.format.art import named_art
from pyrelago.world.storage.format.descriptions import describe_island, describe_place, name_thing, place_of
from pyrelago.world.storage.format.schema import ORDER_KEY
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.version_control.merge.fields import (
    is_contested,
    is_same,
    merge_fields,
    with_distinct_links,
    without_bookkeeping,
)
from pyrelago.world.version_control.merge.patches import GroupMerge, group_name
from pyrelago.world.version_control.merge.questions import Answers, Option, Question, Side, Sides
from pyrelago.world.version_control.merge.rasters import (
    is_raster_path,
    lists_of_lost_rasters,
    merged_together,
    raster_versions,
)
from pyrelago.world.version_control.merge.single_file import GRID_FIELDS, checked_fields
from pyrelago.world.version_control.merge.wording import describe_field, describe_value, describe_version

_DIFFERENT_VERSIONS = "The two sides have different versions of {}."


class ThreeWayMerge:
    """The files that result from both sides' changes, with a question for each conflict."""

    def __init__(
        self, versions: Sides[WorldFiles], folder: Path, answers: Answers, progress: Progress, default: Side = Side.MINE
    ) -> None:
        """`default` is taken wherever a conflict has no answer. `folder` is for the messages."""
        self._versions = versions
        self._folder = folder
        self._answers = answers
        self._default = default
        self.questions: list[Question] = []
        self.lines_to_lay: set[str] = set()
        """The paths of the lines whose pieces may not fit the line, or the ground, as these are merged."""
        self.reshaped_by_both: set[str] = set()
        """The ids of the islands whose ground both sides have changed."""
        base, mine, theirs = versions
        self._by_me = set(changed_paths(base, mine))
        self._by_them = set(changed_paths(base, theirs))
        self.files: dict[str, FileContent] = dict(mine)
        self._take(self._by_them - self._by_me, Side.THEIRS)
        assets = {path: content for files in versions for path, content in files.items() if is_asset_path(path)}
        self.files = {path: assets[path] for path in assets if not is_art_path(path)} | self.files
        self._contested = {
            path for path in self._by_me & self._by_them if not is_same_content(mine.get(path), theirs.get(path))
        }
        self._whole_islands: set[str] = set()
        self._whole_layers: set[str] = set()
        self._merge_islands()
        self._merge_layers()
        self._merge_lines()
        for path in sorted(self._contested):
            if path.endswith(TEXT_SUFFIX):
                self._merge_thing(path)
            elif is_art_path(path):
                self._merge_art(path)
        if removed := {path for path in assets.keys() - self.files.keys() if is_art_path(path)}:
            self.files |= {path: assets[path] for path in removed & named_art(self.files)}
        self._keep_pads()
        self._merge_arrays(progress)
        self.files.update(dict(lists_of_lost_rasters(versions, self.files)))

    def _take(self, paths: Iterable[str], side: str) -> None:
        for path in paths:
            if (content := self._versions.of(side).get(path)) is None:
                self.files.pop(path, None)
            else:
                self.files[path] = content

    def _fields(self, path: str) -> Sides[Fields | None]:
        contents = (files.get(path) for files in self._versions)
        return Sides(*(checked_fields(path, content) if isinstance(content, bytes) else None for content in contents))

    def _context(self, path: str) -> WorldThings:
        """Return the things that it takes to say what a file holds and where: its own, and the islands."""
        base, mine, theirs = self._versions
        paths = [thing_path(ISLANDS_FOLDER, id) for id in self._island_ids]
        island_id, kind, id = path_parts(path)
        paths.append(
            thing_path(kind, id, island_id) if kind == MODIFIERS_GROUP else path.replace(ARRAY_SUFFIX, TEXT_SUFFIX)
        )
        if kind == MODIFIERS_GROUP and (object_path := self._object_under(paths[-1])):
            paths.append(object_path)
        found = {own: content for own in paths for files in (base, theirs, mine) if (content := files.get(own))}
        return WorldThings(found, self._folder)

    def _object_under(self, path: str) -> str | None:
        """Return the path of the object of the pad that has a path, or None if that is another kind of modifier."""
        ids = (fields.get("object_id") for fields in self._fields(path) if fields)
        return next((thing_path("objects", id, path_parts(path).island) for id in ids if id), None)

    @cached_property
    def _island_ids(self) -> list[str]:
        return sorted(
            {path_parts(path).id for files in self._versions for path in files if path.endswith("/island.json")}
        )

    def _ask(self, path: str, key: str, message: str, labels: tuple[str, str]) -> str:
        """Note a conflict in a file, and return the side to take. `message` has `{}` where the thing's name goes."""
        things = self._context(path)
        place = place_of(path, things)
        subject = name_thing(path, things) + describe_place(place) + describe_island(path, things)
        options = Option(Side.MINE, labels[0]), Option(Side.THEIRS, labels[1])
        before, _, after = message.partition("{}")
        self.questions.append(Question(key, before + subject + after, options, path_parts(path).island, place))
        return self._answers.get(key, self._default)

    def _merge_islands(self) -> None:
        """Take an island whole from one side, if one has removed or replaced it and the other has changed it."""
        islands_by_me, islands_by_them = (
            {path_parts(path).island for path in paths} for paths in (self._by_me, self._by_them)
        )
        for id in sorted(islands_by_me & islands_by_them - {""}):
            path = thing_path(ISLANDS_FOLDER, id)
            grids = Sides(*(fields and tuple(fields[name] for name in GRID_FIELDS) for fields in self._fields(path)))
            if len(set(grids)) == 1:
                continue
            own_paths = {own for files in self._versions for own in files if own.startswith(island_folder(id))}
            if not all(
                is_same_content(self._versions.mine.get(own), self._versions.theirs.get(own)) for own in own_paths
            ):
                mine, theirs = (_fate(grids.base, grid) for grid in grids[1:])
                message = f"Mine {mine} and theirs {theirs} {{}}." if mine != theirs else f"Both sides {mine} {{}}."
                self._take(
                    own_paths,
                    self._ask(path, path, message, (f"Island as mine {mine} it", f"Island as theirs {theirs} it")),
                )
                self._contested -= own_paths
                self._whole_islands.add(id)

    def _merge_layers(self) -> None:
        """Take a modifier and its rasters from one side, if one has removed or replaced it and the other changed it."""
        rasters = defaultdict(set)
        for path in filter(is_raster_path, self._by_me | self._by_them):
            island_id, kind, id = path_parts(path)
            if island_id not in self._whole_islands:
                rasters[thing_path(kind, id, island_id)].add(path)
        for path, own_paths in sorted(rasters.items()):
            versions = self._fields(path)
            base, mine, theirs = (fields and without_bookkeeping(fields) for fields in versions)
            kinds = {fields and fields["kind"] for fields in (base, mine, theirs)}
            if len(kinds) == 1 or (mine == theirs and (base is None or mine is None)):
                continue
            by_me, by_them = (
                fields != base or not own_paths.isdisjoint(paths)
                for fields, paths in ((mine, self._by_me), (theirs, self._by_them))
            )
            if by_me and by_them:
                fates = [_fate(base and base["kind"], fields and fields["kind"]) for fields in (mine, theirs)]
                message = f"Mine {fates[0]} {{}}, and theirs {fates[1]} it." if base else _DIFFERENT_VERSIONS
                side = self._ask(path, path, message, (f"As mine {fates[0]} it", f"As theirs {fates[1]} it"))
            else:
                side = Side.MINE if by_me else Side.THEIRS
            self._take({path, *own_paths}, side)
            self._contested -= {path, *own_paths}
            self._whole_layers.add(path)

    def _keep_pads(self) -> None:
        """Put back each pad that one side removed only with its object, if that object is kept after all."""
        base, mine, theirs = self._versions
        for path in (self._by_me ^ self._by_them) - self.files.keys():
            if path in base and path.endswith(TEXT_SUFFIX) and path_parts(path).kind == MODIFIERS_GROUP:
                remover, keeper = (mine, Side.THEIRS) if path in self._by_me else (theirs, Side.MINE)
                object_path = self._object_under(path)
                if object_path in self.files and object_path not in remover:
                    self._take([path], keeper)

    def _reshaped_islands(self, paths: set[str]) -> set[str]:
        """Return the ids of the islands whose heights may depend on some of these files."""
        pads = (path for path in self.files if path.endswith(TEXT_SUFFIX) and f"/{MODIFIERS_GROUP}/" in path)
        on_pads = set(map(self._object_under, pads)).intersection(paths)
        parts = ((path, path_parts(path)) for path in paths)
        return {own.island for path, own in parts if own.kind in (HEIGHT.name, MODIFIERS_GROUP) or path in on_pads}

    def _merge_lines(self) -> None:
        """Take each line's pieces from one side if both have changed it, and note that it is to be laid again."""
        pieces = defaultdict(set)
        for path in self._by_me | self._by_them:
            island_id, kind, _ = path_parts(path)
            if kind == "lines":
                pieces[path].add(path)
            elif kind == "objects":
                contents = (files.get(path) for files in self._versions)
                texts = (content for content in contents if isinstance(content, bytes) and b'"line"' in content)
                for line_id in filter(None, {checked_fields(path, text).get("line") for text in texts}):
                    pieces[thing_path("lines", line_id, island_id)].add(path)
        reshaped = [self._reshaped_islands(paths) for paths in (self._by_them, self._by_me)]
        self.reshaped_by_both = reshaped[0] & reshaped[1] - self._whole_islands
        for path, own_paths in sorted(pieces.items()):
            changers = [not own_paths.isdisjoint(paths) for paths in (self._by_me, self._by_them)]
            island_id = path_parts(path).island
            if any(changed and island_id in islands for changed, islands in zip(changers, reshaped, strict=True)):
                self.lines_to_lay.add(path)
            if all(changers) and island_id not in self._whole_islands:
                self.lines_to_lay.add(path)
                if path in self._contested:
                    self._merge_thing(path)
                has_line = [path in files for files in self._versions]
                is_mine_right = has_line[1] == (path in self.files)
                self._take(own_paths - {path}, Side.MINE if is_mine_right else Side.THEIRS)
                self._contested -= own_paths

    def _merge_thing(self, path: str) -> None:
        versions = self._fields(path)
        distinct = with_distinct_links(Sides(*(fields or {} for fields in versions)))
        meanings = Sides(*(old and without_bookkeeping(new) for old, new in zip(versions, distinct, strict=True)))
        if None not in versions:
            is_modifier = path_parts(path).kind == MODIFIERS_GROUP
            choose = partial(self._ask_of_field, path)
            merged = encode_text(merge_fields(cast(Sides[Fields], versions), choose, is_modifier))
            try:
                checked_fields(path, merged)
            except InputError:
                self._ask_of_whole(path, versions, "The two sides' changes to {} do not fit together.")
            else:
                self.files[path] = merged
        elif not is_contested(meanings):
            self._take([path], Side.THEIRS if is_same(meanings.base, meanings.mine) else Side.MINE)
        elif versions.base is None:
            self._ask_of_whole(path, versions, _DIFFERENT_VERSIONS)
        else:
            remover, changer = ("Mine", "theirs") if versions.mine is None else ("Theirs", "mine")
            self._ask_of_whole(path, versions, f"{remover} removed {{}}, and {changer} changed it.")

    def _merge_art(self, path: str) -> None:
        """Ask which version of a model or an image to keep. One that a side has changed outlasts its removal."""
        having = [side for side in (Side.MINE, Side.THEIRS) if path in self._versions.of(side)]
        if len(having) == 2:
            options = Option(Side.MINE, "Keep mine"), Option(Side.THEIRS, "Take theirs")
            self.questions.append(
                Question(path, f"The two sides have different versions of {path}.", options, "", None)
            )
        self._take([path], self._answers.get(path, self._default) if len(having) == 2 else having[0])

    def _ask_of_whole(self, path: str, versions: Sides[Fields | None], message: str) -> None:
        base, mine, theirs = versions
        labels = describe_version(mine, theirs or base), describe_version(theirs, mine or base)
        self._take([path], self._ask(path, path, message, labels))

    def _ask_of_field(self, path: str, name: str, values: Sides[Any]) -> str:
        if name == ORDER_KEY:
            return self._ask(path, f"{path}#{name}", "Both sides moved {} in the list.", ("Keep mine", "Take theirs"))
        labels = describe_value(values.mine, name), describe_value(values.theirs, name)
        return self._ask(path, f"{path}#{name}", f"Both sides changed {{}}: its {describe_field(name)}.", labels)

    def _grid(self, path: str) -> Grid:
        """Return the merged grid of the island that a file belongs to."""
        island = thing_path(ISLANDS_FOLDER, path_parts(path).island)
        grid: Grid = WorldThings({island: self.files[island]}, self._folder).by_path[island].record.grid
        return grid

    def _merge_arrays(self, progress: Progress) -> None:
        groups: dict[str, dict[str, list[Sides[ArrayFile]]]] = defaultdict(dict)
        for path in sorted(
            path for path in self._contested if path.endswith(ARRAY_SUFFIX) and not is_raster_path(path)
        ):
            contents = Sides(*(files.get(path) for files in self._versions))
            if all(isinstance(content, ArrayFile) for content in contents) and path_parts(path).kind in REGION_GROUPS:
                groups[group_name(path)][path] = [cast(Sides[ArrayFile], contents)]
            else:
                message = "The two sides have different versions of the ground of {}."
                self._take([path], self._ask(path, path, message, ("Keep mine", "Take theirs")))
        by_me, by_them = (
            set(map(merged_together, filter(is_raster_path, own))) for own in (self._by_me, self._by_them)
        )
        for paths in sorted(by_me & by_them):
            island_id, kind, id = path_parts(paths[0])
            owner = thing_path(kind, id, island_id)
            if owner in self.files and owner not in self._whole_layers and island_id not in self._whole_islands:
                versions = [raster_versions(path, self._versions, self._grid(path)) for path in paths]
                groups[group_name(paths[0])][paths[0]] = versions
        palettes = Sides[Container[str]](
            *({path_parts(path).id for path in files if path.startswith("materials/")} for files in self._versions)
        )
        for files in groups.values():
            first = next(iter(files))
            things = self._context(first)
            group = GroupMerge(files, self._grid(first), palettes, progress)
            questions = group.questions(describe_island(first, things), name_thing(first, things))
            self.questions += questions
            self.files |= group.settled(
                {one.key: self._answers.get(one.key, self._default) for one in questions}, progress
            )


def _fate(base: object, side: object) -> str:
    """Return the verb for what a side did to an island or a modifier, given its grid or kind there and before."""
    if base is None:
        return "added"
    if side is None:
        return "removed"
    return "changed" if side == base else "replaced"
