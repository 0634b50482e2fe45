"""A whole merge: from three versions of a world's files and some answers, to a world and its questions."""

from pathlib import Path
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import lay_lines_again
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import path_parts, thing_path
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.agreement import Disagreement, find_disagreements
from pyrelago.world.storage.format.art import named_art
from pyrelago.world.storage.format.descriptions import Place, place_of
from pyrelago.world.storage.format.encoding import encode_world
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.storage.load import check_upgraded_whole, decode_folder
from pyrelago.world.version_control.merge.questions import Answers, Question, Side, Sides
from pyrelago.world.version_control.merge.renaming import Renamer
from pyrelago.world.version_control.merge.repairs import Recall, owned_paths, repairs_of_missing
from pyrelago.world.version_control.merge.three_way import ThreeWayMerge

_MAX_REPAIR_ROUNDS = 20
"""What a repair brings back may need another."""


class MergeOutcome(NamedTuple):
    """A merged world, as some answers would leave it."""

    world: World
    files: WorldFiles
    questions: list[Question]
    """All that the merge raises, whether answered or not. Conflicts come before disagreements."""

    def open_questions(self, answers: Answers) -> list[Question]:
        """Return the questions that some answers leave open."""
        return [one for one in self.questions if answers.get(one.key) not in {option.key for option in one.options}]


def merge_versions(
    versions: Sides[WorldFiles],
    folder: Path,
    answers: Answers,
    recall: Recall,
    progress: Progress = no_progress,
    default: Side = Side.MINE,
) -> MergeOutcome:
    """Merge two versions of a world with their base. With three that are the same, this only repairs.

    `default` is taken wherever a conflict has no answer. `recall` finds what none of the three versions has.
    """
    merge = ThreeWayMerge(versions, folder, answers, progress, default)

    def recall_from_versions(path: str) -> WorldFiles:
        having = next(
            (
                files
                for files in (*versions[1:], versions.base)
                if path in files and files[path] is not merge.files.get(path)
            ),
            None,
        )
        if having is None:
            return recall(path)
        files = {own: having[own] for own in owned_paths(path, having)}
        return files | {own: having[own] for own in named_art(files) & having.keys()}

    files, repair_questions = _repaired(merge.files, folder, answers, recall_from_versions, progress)
    world = decode_folder(files, folder)
    check_upgraded_whole(world)
    world = _with_lines_laid(world, merge, progress)
    return MergeOutcome(world, encode_world(world, files), merge.questions + repair_questions)


def _repaired(
    files: WorldFiles, folder: Path, answers: Answers, recall: Recall, progress: Progress
) -> tuple[WorldFiles, list[Question]]:
    """Return some files with each disagreement repaired as its answer says, or else in the first way."""
    repaired = dict(files)
    questions: dict[str, Question] = {}
    for _ in range(_MAX_REPAIR_ROUNDS):
        progress("Checking that the files agree", 0)
        things = WorldThings(repaired, folder)
        disagreements = find_disagreements(repaired, things)
        if not disagreements:
            return repaired, list(questions.values())
        renamer = Renamer(things)
        for one in disagreements:
            repairs = list(repairs_of_missing(one, recall) if one.missing else renamer.repairs(one))
            key = f"gone:{one.missing}" if one.missing else f"name:{min(one.paths)}"
            if key in questions and len(repairs) > 1:  # what was brought back was not all that was missing
                repairs = repairs[1:]
                key += ":again"
            options = tuple(repair.option for repair in repairs)
            questions[key] = Question(key, one.message, options, *_whereabouts(one, things))
            next((repair for repair in repairs if repair.option.key == answers.get(key)), repairs[0]).apply(repaired)
    raise InputError(f"The files of {folder} cannot be made to agree: {disagreements[0].message}")


def _whereabouts(disagreement: Disagreement, things: WorldThings) -> tuple[str, Place | None]:
    """Return the id of the island, and the place on it, of the first of a disagreement's files that has one."""
    places = ((path_parts(path).island, disagreement.place or place_of(path, things)) for path in disagreement.paths)
    return next((found for found in places if found[1]), ("", None))


def _with_lines_laid(world: World, merge: ThreeWayMerge, progress: Progress) -> World:
    """Two changes to modifiers may together move ground that neither moved alone, so then all the lines are laid."""
    for island in world.islands:
        is_all = island.id in merge.reshaped_by_both and bool(island.stack.modifiers)
        paths = ((line, thing_path("lines", line.id, island.id)) for line in island.lines)
        if lines := [line for line, path in paths if is_all or path in merge.lines_to_lay]:
            world = lay_lines_again(world, world.island_with_id(island.id), lines, progress)
    return world
