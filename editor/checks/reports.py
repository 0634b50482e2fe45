"""A check's results for a terminal, for a script, and for a CI server."""

import json
import re
from collections.abc import Collection
from dataclasses import fields
from xml.etree import ElementTree

from pyrelago.editor.checks.results import CheckKind, Result

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def heading(result: Result) -> str:
    where = result.scenario or (result.island if result.island != result.subject else None)
    what = (
        result.subject if result.kind in (CheckKind.RULE, CheckKind.IGNITION) else f"{result.subject} ({result.kind})"
    )
    return f"{where}: {what}" if where else what


def as_text(results: list[Result], skipped: Collection[str] = ()) -> str:
    lines = [f"{'ok  ' if one.passed else 'FAIL'}  {heading(one)}\n      {_detail(one)}" for one in results]
    return "\n".join([*lines, summary(results, skipped)])


def summary(results: list[Result], skipped: Collection[str] = ()) -> str:
    rules = [one.passed for one in results if one.kind is CheckKind.RULE]
    faults = len(results) - len(rules)
    held = (
        f"{sum(rules)} of {len(rules)} rule{'s' * (len(rules) != 1)} hold{'s' * (len(rules) == 1)}"
        if rules
        else "The rules were skipped"
        if CheckKind.RULE in skipped
        else "No rules"
    )
    return f"{held}; {f'{faults:,}' if faults else 'no'} other problem{'s' * (faults != 1)}."


def as_json(results: list[Result]) -> str:
    listed = [
        {field.name: getattr(one, field.name) for field in fields(one)} | {"fix": one.fix and one.fix.label}
        for one in results
    ]
    rules = [one for one in listed if one["kind"] is CheckKind.RULE]
    problems = [one for one in listed if not one["passed"]]
    return json.dumps({"passed": not problems, "problems": problems, "rules": rules})


def as_junit(results: list[Result], skipped: Collection[str] = ()) -> bytes:
    """A case for each rule, and one for each validator."""
    rules = [(f"rules.{one.scenario}", str(one.topic), [one]) for one in results if one.kind is CheckKind.RULE]
    kinds = (kind for kind in CheckKind if kind is not CheckKind.RULE and kind not in skipped)
    validators = [("validators", str(kind), [one for one in results if one.kind is kind]) for kind in kinds]
    root = ElementTree.Element("testsuites", name="pyrelago check")
    for name, cases in (("validators", validators), ("rules", rules)):
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(cases)), errors="0")
        for group, title, found in cases:
            case = ElementTree.SubElement(suite, "testcase", classname=_plain(group), name=_plain(title))
            if failed := [_plain(f"{heading(one)}. {_detail(one)}") for one in found if not one.passed]:
                ElementTree.SubElement(case, "failure", message=failed[0]).text = "\n".join(failed)
        suite.set("failures", str(len(suite.findall("testcase/failure"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _detail(result: Result) -> str:
    is_placed = result.place and result.kind not in (CheckKind.RULE, CheckKind.IGNITION, CheckKind.BUDGET)
    return result.message + (
        f" It is at ({result.place[0]:.0f}, {result.place[1]:.0f})." if result.place and is_placed else ""
    )


def _plain(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
