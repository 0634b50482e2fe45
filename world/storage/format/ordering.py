"""The numbers that keep a list's order when each of its things has a file of its own.

A thing keeps its number for as long as it can, so that adding or removing one changes no other's file. Two branches
may give the same number to different things, whose ids then decide.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise


def order_numbers(ids: Sequence[str], previous: Mapping[str, float]) -> list[float]:
    """Return a number for each id, such that sorting by number and then by id gives this order."""
    keys = {index: (previous[id], id) for index, id in enumerate(ids) if math.isfinite(previous.get(id, math.inf))}
    kept = _longest_rising(keys)
    while True:
        numbers = _filled_in(len(ids), {index: keys[index][0] for index in kept})
        pairs = enumerate(pairwise(zip(numbers, ids, strict=True)))
        crowded = next((index for index, (first, second) in pairs if first >= second), None)
        if crowded is None:
            return numbers
        kept.pop(min(bisect_left(kept, crowded + 1), len(kept) - 1))


def _longest_rising(keys: Mapping[int, tuple[float, str]]) -> list[int]:
    """Return the indices of the most keys that are in rising order, by patience sorting."""
    tops: list[int] = []
    before: dict[int, int | None] = {}
    for index, key in keys.items():
        pile = len(tops) if tops and key > keys[tops[-1]] else bisect_left(tops, key, key=keys.__getitem__)
        before[index] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [index]
    rising = tops[-1:]
    while rising and (earlier := before[rising[-1]]) is not None:
        rising.append(earlier)
    return rising[::-1]


def _filled_in(count: int, kept: Mapping[int, float]) -> list[float]:
    """Return `count` numbers: the kept ones, evenly spaced ones between them, and whole ones before and after."""
    if not kept:
        return list(range(1, count + 1))
    first, last = min(kept), max(kept)
    numbers: list[float] = [math.ceil(kept[first]) - first + index for index in range(first)]
    for (start, low), (end, high) in pairwise(kept.items()):
        numbers += [low, *(low + (high - low) * step / (end - start) for step in range(1, end - start))]
    numbers += [kept[last], *(math.floor(kept[last]) + step for step in range(1, count - last))]
    return [int(number) if number % 1 == 0 else number for number in numbers]
