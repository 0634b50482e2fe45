"""The JSON of a world's text files: writing it a field to a line, and explaining what is wrong with it."""

import json
import re
from collections import Counter
from typing import Any

import pydantic_core

from pyrelago.world.core.errors import InputError

Fields = dict[str, Any]
"""A JSON object."""
CONFLICT_MARKER = re.compile(b"^<{7}( |\r?$)", re.MULTILINE)
_NUMBER_LIST = re.compile(rb"\[\n([-+.,e0-9\s]+)\]")


class MergeNeededError(InputError):
    """A world cannot be opened until what a merge has left in its folder is settled."""


def encode_text(fields: Fields) -> bytes:
    """Return fields as indented JSON, with each list of numbers on one line.

    No string can be mistaken for such a list, since JSON escapes a string's line breaks.
    """
    text = pydantic_core.to_json(fields, indent=2)
    return _NUMBER_LIST.sub(lambda match: b"[%s]" % b" ".join(match[1].split()), text) + b"\n"


def parse_text(name: object, data: bytes) -> Fields:
    """Parse a file's JSON object, or raise an `InputError` that names the file and the cause."""
    try:
        fields = _DECODER.decode(data.decode(json.detect_encoding(data), "surrogatepass"))
    except _RepeatedKeyError as error:
        raise InputError(
            f"{name} has {error}, as keeping both sides of a merge can leave it. "
            "Remove one, or part the two entries with `}, {`."
        ) from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name} has text at line {line} that is not UTF-8. Save it again as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        if conflict := CONFLICT_MARKER.search(data):
            line = data.count(b"\n", 0, conflict.start()) + 1
            remedy = "Run `pyrelago merge` on the world's folder to settle it"
            raise MergeNeededError(f"{name} has a merge conflict at line {line}. {remedy}.") from error
        raise InputError(f"{name} is cut short or is not JSON ({error}). Mend it, or restore it.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{name} does not hold a JSON object, in curly brackets. Mend it, or restore it.")
    return fields


def is_same_text(first: bytes, second: bytes) -> bool:
    """Return whether two files hold the same lines, or the same JSON whatever its encoding and its spaces."""
    if first == second or first.splitlines() == second.splitlines():
        return True
    try:
        return encode_text(parse_text("", first)) == encode_text(parse_text("", second))
    except (InputError, ValueError):
        return False


class _RepeatedKeyError(Exception):
    """A JSON object has a key twice."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> Fields:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        names = " and ".join(f"{value!r:.80}" for key, value in pairs if key == "name")
        label = f" ({names:.200})" if names else ""
        raise _RepeatedKeyError(f'the key "{key:.80}" twice in one entry{label}')
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
