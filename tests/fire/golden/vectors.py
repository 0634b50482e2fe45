"""Reading and writing the golden vectors of tests/data/golden, which hold the solver and its Godot port in step.

A file has rules by name. A rule has `about`, `cases`, and perhaps `float32` or `port_tolerance`. A case has the
rule's inputs by name, and `expected`. Infinity is the text "inf".
"""

import json
import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from tests.support import ROOT

FOLDER = ROOT / "tests/data/golden"
RULES_FOLDER = FOLDER / "rules"
_INFINITIES = {"inf": math.inf, "-inf": -math.inf}
_MAX_INPUT_DIGITS = 15
"""Godot may read a number with more digits than this as its neighbour."""


@dataclass(frozen=True)
class GoldenRule:
    """One rule that is written in both Python and GDScript, with its cases."""

    file: str
    name: str
    about: str
    cases: list[dict]
    float32: bool = False
    """Its results have 32 bits, and are written with only the digits that those need."""
    port_tolerance: float = 0.0
    """How far Godot may be off, where it rounds differently, as in 32-bit vectors. Python is always exact."""

    def __str__(self):
        return f"{self.file}:{self.name}"

    def inputs(self):
        """Return each case's inputs by name."""
        return [{name: _decode(value) for name, value in case.items() if name != "expected"} for case in self.cases]

    def encode(self, value):
        """Return a result as the file holds it."""
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, dict):
            return {name: self.encode(member) for name, member in value.items()}
        if isinstance(value, list | tuple):
            return [self.encode(member) for member in value]
        if isinstance(value, float) and math.isinf(value):
            return str(value)
        if isinstance(value, float) and self.float32:
            return float(str(np.float32(value)))
        return value

    def check(self, results, tolerance=0.0):
        """Fail unless there is a result for each case, and each is the expected one."""
        __tracebackhide__ = True
        wrong = [
            f"case {number}, at {path or 'its result'}: {found!r}, and not {expected!r}"
            for number, (case, result) in enumerate(zip(self.cases, results, strict=True))
            for path, found, expected in _differences(self.encode(result), case["expected"], tolerance)
        ]
        assert not wrong, "\n".join([f"{len(wrong)} results of {self} differ, with cases counted from 0:", *wrong[:8]])


@cache
def golden_rules():
    """Return every rule of every file."""
    return tuple(
        GoldenRule(path.name, name, **fields)
        for path in sorted(RULES_FOLDER.glob("*.json"))
        for name, fields in json.loads(path.read_text(encoding="utf-8")).items()
    )


def overlong_inputs(value):
    """Yield the numbers among some inputs that have more digits than Godot is sure to read exactly."""
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from overlong_inputs(member)
    elif isinstance(value, float) and float(f"{value:.{_MAX_INPUT_DIGITS}g}") != value:
        yield value


def rewrite_expected(evaluate):
    """Write each case's `expected` again from `evaluate(rule)`, and return the rules whose results changed."""
    changed = []
    for path in sorted(RULES_FOLDER.glob("*.json")):
        content = json.loads(path.read_text(encoding="utf-8"))
        for name, fields in content.items():
            rule = GoldenRule(path.name, name, **fields)
            results = zip(rule.cases, evaluate(rule), strict=True)
            fields["cases"] = [case | {"expected": rule.encode(result)} for case, result in results]
            if fields["cases"] != rule.cases:
                changed.append(rule)
        path.write_text(_format(content) + "\n", encoding="utf-8", newline="\n")
    return changed


def _decode(value):
    if isinstance(value, dict):
        return {name: _decode(member) for name, member in value.items()}
    return _INFINITIES.get(value, value) if isinstance(value, str) else value


def _differences(found, expected, tolerance, path=""):
    """Yield the path and both values, wherever two results differ."""
    if isinstance(expected, dict) and isinstance(found, dict) and found.keys() == expected.keys():
        for name in expected:
            yield from _differences(found[name], expected[name], tolerance, f"{path}[{name!r}]")
    elif isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            yield from _differences(*pair, tolerance, f"{path}[{index}]")
    elif isinstance(expected, float) and isinstance(found, int | float):
        if not abs(found - expected) <= tolerance:
            yield path, found, expected
    elif found != expected:
        yield path, found, expected


def _format(value, depth=0):
    """Return JSON with a line for each case, or for each row of a result that is a table."""
    if not _needs_lines(value):
        return json.dumps(value, ensure_ascii=False)
    indent = "  " * (depth + 1)
    if isinstance(value, dict):
        lines = [f"{indent}{json.dumps(name)}: {_format(member, depth + 1)}" for name, member in value.items()]
        return "{\n" + ",\n".join(lines) + "\n" + "  " * depth + "}"
    return "[\n" + ",\n".join(indent + _format(member, depth + 1) for member in value) + "\n" + "  " * depth + "]"


def _needs_lines(value):
    """Return whether a value has a list of cases in it, or is too long for a line and has members to break at."""
    if not isinstance(value, dict | list):
        return False
    members = list(value.values()) if isinstance(value, dict) else value
    if any(isinstance(member, dict) and "expected" in member for member in members) or "cases" in value:
        return True
    return len(json.dumps(value)) > 400 and any(isinstance(member, dict | list) for member in members)
