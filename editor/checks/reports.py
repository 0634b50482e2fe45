"""Formatting the checks' results as text, as JSON, and as a JUnit report for a CI server."""

import json
import re
from collections.abc import Collection
from dataclasses import fields
from xml.etree import ElementTree

from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.checks.runner import result_kinds

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def heading(result: Result) -> str:
    """Return a result's title: its scenario or island, its subject, and its kind unless that is obvious."""
    where = result.scenario or (result.island if result.island != result.subject else None)
    what = result.subject
    if result.kind not in (CheckKind.RULE, CheckKind.IGNITION):
        what += f" ({result.kind})"
    return f"{where}: {what}" if where else what


def as_text(results: list[Result], skipped: Collection[str] = ()) -> str:
    """Return the report for a terminal: two lines for each result, and a summary."""
    lines = [f"{'ok  ' if result.passed else 'FAIL'}  {heading(result)}\n      {_detail(result)}" for result in results]
    return "\n".join([*lines, summary(results, skipped)])


def summary(results: list[Result], skipped: Collection[str] = ()) -> str:
    """Return a sentence that counts the rules that hold, and the other problems."""
    verdicts = [result.passed for result in results if result.kind is CheckKind.RULE]
    if verdicts:
        rules = f"{sum(verdicts)} of {len(verdicts)} {'rule holds' if len(verdicts) == 1 else 'rules hold'}"
    else:
        rules = "The rules were skipped" if CheckKind.RULE in skipped else "No rules"
    problems = sum(not result.passed for result in results if result.kind is not CheckKind.RULE)
    count = f"{problems:,}" if problems else "no"
    return f"{rules}; {count} other {'problem' if problems == 1 else 'problems'}."


def as_json(results: list[Result]) -> str:
    """Return the report that `pyrelago check --json` prints."""
    entries = [
        {field.name: getattr(result, field.name) for field in fields(result)} | {"fix": result.fix and result.fix.label}
        for result in results
    ]
    rules = [entry for entry in entries if entry["kind"] is CheckKind.RULE]
    problems = [entry for entry in entries if not entry["passed"]]
    return json.dumps({"passed": not problems, "problems": problems, "rules": rules})


def as_junit(results: list[Result], skipped: Collection[str] = ()) -> bytes:
    """Return a JUnit report, with a test case for each rule and for each other kind of result."""
    rules = [
        (f"rules.{result.scenario}", str(result.topic), [result]) for result in results if result.kind is CheckKind.RULE
    ]
    kinds = dict.fromkeys([*result_kinds(), *(result.kind for result in results)])  # a plug-in may be disabled by now
    validators = [
        ("validators", str(kind), [result for result in results if result.kind == kind])
        for kind in kinds
        if kind != CheckKind.RULE and kind not in skipped
    ]
    root = ElementTree.Element("testsuites", name="pyrelago check")
    for name, cases in (("validators", validators), ("rules", rules)):
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(cases)), errors="0")
        for group, title, case_results in cases:
            case = ElementTree.SubElement(suite, "testcase", classname=_xml_safe(group), name=_xml_safe(title))
            failures = [
                _xml_safe(f"{heading(result)}. {_detail(result)}") for result in case_results if not result.passed
            ]
            if failures:
                ElementTree.SubElement(case, "failure", message=failures[0]).text = "\n".join(failures)
        suite.set("failures", str(len(suite.findall("testcase/failure"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _detail(result: Result) -> str:
    """Return a result's message, with its place where that adds something."""
    if result.place and result.kind not in (CheckKind.RULE, CheckKind.IGNITION, CheckKind.BUDGET, CheckKind.SEAM):
        x, z = result.place
        return f"{result.message} It is at ({x:.0f}, {z:.0f})."
    return result.message


def _xml_safe(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
