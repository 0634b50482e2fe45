"""The commands that settle a merge."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.terminal import JsonOption, WorldArgument, progress_bar, warn

if TYPE_CHECKING:
    from pyrelago.world import World
    from pyrelago.world.version_control.merge.questions import Answers, Question

DRIVER_COMMAND = "merge-file"


def merge(
    world: WorldArgument,
    mine: Annotated[bool, typer.Option("--mine", help="Keep my side of every conflict that is left.")] = False,
    theirs: Annotated[bool, typer.Option("--theirs", help="Take their side of every conflict that is left.")] = False,
    repair: Annotated[bool, typer.Option("--repair", help="Make the first repair of every disagreement.")] = False,
    choose: Annotated[
        list[str] | None, typer.Option(metavar="N=ANSWER", help="Answer one question, as 2=theirs or 3=b. Repeatable.")
    ] = None,
    install: Annotated[bool, typer.Option("--install", help="Make this git's merge driver in this clone.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Settle what a stopped git merge or rebase has left. The exit status is 1 while questions are open."""
    from pyrelago.world import InputError
    from pyrelago.world.version_control.git.settlement import Settlement

    if mine and theirs:
        raise InputError("Give --mine or --theirs, not both. Use --choose for the conflicts that go the other way.")
    if install:
        if mine or theirs or repair or choose or as_json:
            raise InputError("--install goes with no other option. Leave them out.")
        _install(world)
        return
    side = "mine" if mine else "theirs" if theirs else None
    with progress_bar() as progress:
        settlement = Settlement(world, progress)
        answers: dict[str, str] = {}
        outcome = settlement.outcome(answers, progress)
        while more := _next_answers(outcome.questions, answers, choose or [], side, repair):
            answers |= more
            outcome = settlement.outcome(answers, progress)
        _check_numbers(choose or [], len(outcome.questions))
        open_questions = outcome.open_questions(answers)
        if open_questions:
            settlement.keep_progress(progress)
        else:
            settlement.finish(outcome, progress)
    if as_json:
        print(json.dumps(_report(outcome.questions, answers, outcome.world, settlement.next_step, not open_questions)))
    elif open_questions:
        print(_open_text(world, outcome.questions, answers))
    else:
        print(_settled_text(world, len(settlement.unmerged_paths), outcome.questions, answers, settlement.next_step))
    if open_questions:
        raise typer.Exit(1)
    _warn_of_seams(world)


def merge_file(base: Path, mine: Path, theirs: Path, name: str) -> None:
    """Merge one of a world's files for git, which runs this once `merge --install` has told it to."""
    from pyrelago.world.version_control.git.driver import run_driver
    from pyrelago.world.version_control.merge.questions import Sides

    if not run_driver(Sides(base, mine, theirs), name):
        print(f"{name} needs `pyrelago merge`.", file=sys.stderr)
        raise typer.Exit(1)


def _install(world: Path) -> None:
    from pyrelago.world.storage.files.layout import world_folder
    from pyrelago.world.storage.load import scan_world
    from pyrelago.world.version_control.git.driver import install_driver

    scan_world(world_folder(world))
    install_driver(
        world_folder(world), [Path(sys.executable).as_posix(), "-P", "-m", "pyrelago.editor", DRIVER_COMMAND]
    )
    print(f"In this clone, git now merges the files of {world} with Pyrelago, and stops only for true conflicts.")


def _option_words(question: Question) -> list[str]:
    """Return what is typed for each of a question's options: "mine" and "theirs", or else letters."""
    if question.is_conflict:
        return [option.key for option in question.options]
    return [chr(ord("a") + index) if index < 26 else str(index + 1) for index in range(len(question.options))]


def _next_answers(
    questions: list[Question], given: Answers, chosen: list[str], side: str | None, repair: bool
) -> dict[str, str]:
    """Return the new answers that the options give. Repairs wait for the conflicts, whose answers may renumber them."""
    from pyrelago.world import InputError

    typed = {number.strip(): word.strip().lower() for number, _, word in (one.partition("=") for one in chosen)}
    answers: dict[str, str] = {}
    for number, question in enumerate(questions, 1):
        if not question.is_conflict and any(one.is_conflict and one.key in answers for one in questions):
            break
        words = _option_words(question)
        word = typed.get(str(number), side if question.is_conflict else words[0] if repair else None)
        if word is not None and word not in words:
            raise InputError(f"Question {number} has no answer {word!r}. Give {number}={' or '.join(words)}.")
        if word and given.get(question.key) != (key := question.options[words.index(word)].key):
            answers[question.key] = key
    return answers


def _check_numbers(chosen: list[str], count: int) -> None:
    from pyrelago.world import InputError

    for one in chosen:
        if one.partition("=")[0].strip() not in map(str, range(1, count + 1)):
            raise InputError(f"--choose {one!r} names no question: there are {count}. Write it as --choose 1=theirs.")


def _open_text(world: Path, questions: list[Question], answers: Answers) -> str:
    lines = []
    for number, question in enumerate(questions, 1):
        kind = "Conflict" if question.is_conflict else "Disagreement"
        lines.append(f"{number}. {kind}: {question.message}")
        for word, option in zip(_option_words(question), question.options, strict=True):
            lines.append(f"     {word}: {option.label}{' (chosen)' if answers.get(question.key) == option.key else ''}")
    unanswered = [question for question in questions if question.key not in answers]
    in_bulk = ["--mine", "--theirs"] if any(question.is_conflict for question in unanswered) else []
    in_bulk += [] if all(question.is_conflict for question in unanswered) else ["--repair"]
    lines.append(
        f"Not settled: {len(unanswered):,} of {len(questions):,} questions are open. Nothing has been dropped."
    )
    lines.append(
        f"Answer them on the map, with `pyrelago open {world}`. Or add {', '.join(in_bulk)} or --choose N=ANSWER."
    )
    return "\n".join(lines)


def _settled_text(world: Path, file_count: int, questions: list[Question], answers: Answers, next_step: str) -> str:
    lines = []
    for question in questions:
        (option,) = (option for option in question.options if option.key == answers[question.key])
        lines.append(f"{question.message} {f'Took {option.key}: ' if question.is_conflict else ''}{option.label}.")
    if next_step:
        lines.append(f"Merged {file_count:,} of the files of {world}, and told git so. Go on with `{next_step}`.")
    elif questions:
        lines.append(f"Repaired {world}. Commit it.")
    else:
        lines.append(f"There is nothing to merge in {world}, and its files agree.")
    return "\n".join(lines)


def _report(
    questions: list[Question], answers: Answers, world: World, next_step: str, is_settled: bool
) -> dict[str, object]:
    listed = []
    for number, question in enumerate(questions, 1):
        words = dict(zip((option.key for option in question.options), _option_words(question), strict=True))
        island = world.find_island(question.island_id)
        listed.append(
            {
                "number": number,
                "kind": "conflict" if question.is_conflict else "disagreement",
                "message": question.message,
                "island": island and island.name,
                "place": question.place,
                "bounds": question.bounds,
                "options": {words[option.key]: option.label for option in question.options},
                "answer": words.get(answers.get(question.key, "")),
            }
        )
    return {"settled": is_settled, "questions": listed, "next": (is_settled and next_step) or None}


def _warn_of_seams(folder: Path) -> None:
    from pyrelago.world import open_world
    from pyrelago.world.version_control.merge.seams import describe_step, find_seam_steps

    for island in open_world(folder).islands:
        for step in find_seam_steps(island):
            warn(f"{describe_step(step)} It is on {island.name!r}, and the editor's Problems tab can smooth it.")
