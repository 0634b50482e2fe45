"""Merging all the files of two versions of a world with those of their base."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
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
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.version_control.merge.arrays import merge_arrays
from pyrelago.world.version_control.merge.fields import (
    is_contested,
    is_same,
    merge_fields,
    with_distinct_links,
    without_bookkeeping,
)
from pyrelago.world.version_control.merge.patches import GroupMerge
from pyrelago.world.version_control.merge.questions import Answers, Option, Question, Side, Sides
from pyrelago.world.version_control.merge.single_file import GRID_FIELDS, checked_fields
from pyrelago.world.version_control.merge.wording import describe_field, describe_value, describe_version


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
        self._merge_islands()
        self._merge_lines()
        for path in sorted(self._contested):
            if path.endswith(TEXT_SUFFIX):
                self._merge_thing(path)
            elif is_art_path(path):
                self._merge_art(path)
        if removed := {path for path in assets.keys() - self.files.keys() if is_art_path(path)}:
            self.files |= {path: assets[path] for path in removed & named_art(self.files)}
        self._merge_arrays([path for path in sorted(self._contested) if path.endswith(ARRAY_SUFFIX)], progress)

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
        paths.append(path.replace(ARRAY_SUFFIX, TEXT_SUFFIX))
        found = {own: content for own in paths for files in (base, theirs, mine) if (content := files.get(own))}
        return WorldThings(found, self._folder)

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
        sculpted = [
            {path.rpartition("/")[0] for path in paths if "/height/" in path} for paths in (self._by_them, self._by_me)
        ]
        for path, own_paths in sorted(pieces.items()):
            changers = [not own_paths.isdisjoint(paths) for paths in (self._by_me, self._by_them)]
            heights = f"{island_folder(path_parts(path).island)}height"
            if any(changed and heights in folders for changed, folders in zip(changers, sculpted, strict=True)):
                self.lines_to_lay.add(path)
            if all(changers) and thing_path(ISLANDS_FOLDER, path_parts(path).island) not in {
                one.key for one in self.questions
            }:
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
            merged = encode_text(merge_fields(cast(Sides[Fields], versions), partial(self._ask_of_field, path)))
            try:
                checked_fields(path, merged)
            except InputError:
                self._ask_of_whole(path, versions, "The two sides' changes to {} do not fit together.")
            else:
                self.files[path] = merged
        elif not is_contested(meanings):
            self._take([path], Side.THEIRS if is_same(meanings.base, meanings.mine) else Side.MINE)
        elif versions.base is None:
            self._ask_of_whole(path, versions, "The two sides have different versions of {}.")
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
        labels = describe_value(values.mine, name), describe_value(values.theirs, name)
        return self._ask(path, f"{path}#{name}", f"Both sides changed {{}}: its {describe_field(name)}.", labels)

    def _merge_arrays(self, paths: list[str], progress: Progress) -> None:
        groups: dict[str, dict[str, Sides[ArrayFile]]] = defaultdict(dict)
        for path in paths:
            contents = Sides(*(files.get(path) for files in self._versions))
            is_whole = all(isinstance(content, ArrayFile) for content in contents)
            arrays = cast(Sides[ArrayFile], contents)
            if is_whole and path_parts(path).kind in REGION_GROUPS:
                groups[path.rpartition("/")[0]][path] = arrays
            elif is_whole and (merge := merge_arrays(arrays)):
                self.files[path] = merge.settle(np.zeros(0, np.intp))
            else:
                self._take(
                    [path],
                    self._ask(
                        path,
                        path,
                        "The two sides have different versions of the ground of {}.",
                        ("Keep mine", "Take theirs"),
                    ),
                )
        palettes = Sides[Container[str]](
            *({path_parts(path).id for path in files if path.startswith("materials/")} for files in self._versions)
        )
        for files in groups.values():
            first = next(iter(files))
            things = self._context(first)
            island = thing_path(ISLANDS_FOLDER, path_parts(first).island)
            grid = WorldThings({island: self.files[island]}, self._folder).by_path[island].record.grid
            group = GroupMerge(files, grid, palettes, progress)
            questions = group.questions(describe_island(first, things))
            self.questions += questions
            self.files |= group.settled(
                {one.key: self._answers.get(one.key, self._default) for one in questions}, progress
            )


def _fate(base: object, side: object) -> str:
    """Return the verb for what a side did to an island, given its grid there and in the base."""
    if base is None:
        return "added"
    if side is None:
        return "removed"
    return "changed" if side == base else "replaced"
