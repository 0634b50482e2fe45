"""Decoding text files, which are UTF-8 unless a byte-order mark or the designer says otherwise."""

import codecs
from pathlib import Path
from typing import TextIO

from pyrelago.world.core.errors import InputError

CODE_PAGES = {
    "1252": "Western European",
    "1250": "Central European",
    "1251": "Cyrillic",
    "1253": "Greek",
    "1254": "Turkish",
    "1255": "Hebrew",
    "1256": "Arabic",
    "1257": "Baltic",
    "1258": "Vietnamese",
    "874": "Thai",
    "932": "Japanese",
    "936": "Simplified Chinese",
    "949": "Korean",
    "950": "Traditional Chinese",
    "850": "Western European, DOS",
    "866": "Cyrillic, DOS",
    "mac-roman": "Western European, Mac",
    "utf-16-le": "UTF-16 with no byte-order mark",
}
"""The code pages that the window offers, with their labels. Any other encoding that Python knows may be named too."""


def detect_encoding(data: bytes, code_page: str | int | None = None) -> str:
    """Return the encoding that a file's byte-order mark declares, or else the code page given, or else UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if code_page is None or data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    return f"cp{code_page}" if str(code_page).isdigit() else str(code_page)


def decode_text(data: bytes, code_page: str | int | None = None, name: str = "The file") -> str:
    """Decode a file's bytes as text, calling the file `name` in errors.

    Bytes that do not fit the encoding are refused, since they could be of any code page.
    """
    try:
        return data.decode(detect_encoding(data, code_page))
    except LookupError as error:
        raise InputError(
            f"There is no code page called {code_page!r:.40}. Give one such as --code-page 1252."
        ) from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        expected = error.encoding.upper() if code_page is None else f"in {code_page}"
        raise InputError(
            f"{name}, line {line}: it is not {expected}, "
            "so its letters are ambiguous. Save it as UTF-8 (in Excel, “CSV UTF-8”), or give --code-page: "
            "1252 for Western European, 1251 for Cyrillic, 932 for Japanese, and so on."
        ) from error


def open_number_file(path: Path) -> TextIO:
    """Open a text file of numbers, in the encoding that its byte-order mark declares.

    Bytes that cannot be decoded are replaced, and so are refused later only where a number should be.
    """
    with path.open("rb") as stream:
        return path.open(encoding=detect_encoding(stream.read(4)), errors="replace")
