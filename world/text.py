"""Text files, in the encodings that people's programs save them in."""

import codecs


def decoded(data: bytes) -> str:
    """By its byte-order mark; or else as UTF-8; or else as Excel and Notepad write it in western Europe."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
