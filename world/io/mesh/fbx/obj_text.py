"""Putting the text of OBJ and MTL files, as exporters and editors leave it, into the form that ufbx reads."""

import io
import re
from collections.abc import Iterator

from pyrelago.world.core.limits import MAX_MESH_TRIANGLES
from pyrelago.world.io.mesh.model_inputs import ModelInputs, OverLimitError
from pyrelago.world.io.text import detect_encoding

_BLOCK_CHARACTERS = 2**20
_LIBRARY = re.compile(r"\n[ \t]*mtllib[ \t]+(\S.*)")
_COMMA_LINE = re.compile(r"\n[ \t]*(?:v[tn]?|K[ade]|Ns|P[rm]|d)[ \t][^,\n]*,.*")
_LONE_U = re.compile(r"\nvt[ \t]+\S+(?=[ \t]*\n)")
_KEYWORD = re.compile(r"\n[ \t]*(map_)?(\w+)", re.IGNORECASE)
_KEYWORDS = {name.lower(): name for name in ("newmtl", "Kd", "Ke", "Ns", "Pr", "Pm", "d", "bump", "norm")}
_NAME_LINE = re.compile(r"\n[ \t]*((?:usemtl|newmtl|[og])[ \t].*)")
_MAP_LINE = re.compile(r"\n(map_\w+|bump|norm)[ \t].*")
_NUMBERED_NAME = re.compile(r"#(?=\d)")
_ESCAPED_HASH = "\ue023"
"""Takes the place of the `#` in a name such as `Material #25`, which ufbx would take for the start of a comment."""
_MAP_OPTIONS = re.compile(r"(-(imfchan|type)\s+\S+\s+|-\w+(\s+([-+.\d]+|on|off)(?=\s))+\s+)*")
_NUMBER = r"[ \t]+[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(?!\S)"
_BAD_VERTEX = re.compile(rf"\n[ \t]*(vn?(?=\s)(?!({_NUMBER}){{3}})|vt(?=\s)(?!({_NUMBER}){{2}})).*".encode())


def prepare_obj(data: bytes, inputs: ModelInputs) -> tuple[bytes, bytes]:
    """Return an OBJ file, and all the material libraries that it names, in UTF-8 with decimal points."""
    blocks = []
    names: list[str] = []
    face_count = 0
    for block in _blocks(data):
        inputs.progress()
        face_count += block.count("\nf ")
        if face_count > MAX_MESH_TRIANGLES:
            raise ValueError(f"it has more than the limit of {MAX_MESH_TRIANGLES:,} triangles")
        names += _LIBRARY.findall(block)
        blocks.append(_tidy(_LONE_U.sub(r"\g<0> 0", block))[1:].encode())
    libraries = [text for name in dict.fromkeys(names) for text in _read_libraries(name, inputs)]
    return b"".join(blocks), "".join(libraries).encode()


def unescape(name: str) -> str:
    """Return a name that was read from prepared text as the file has it."""
    return name.replace(_ESCAPED_HASH, "#")


def map_file_name(statement: str) -> str:
    """Return the file's name in what follows a keyword such as `map_Kd`. ufbx cuts one with spaces after an option."""
    return unescape(_MAP_OPTIONS.sub("", statement, count=1).strip('"'))


def encoding_advice(name: str) -> str:
    """Return a sentence of advice if a file's name holds bytes that had to be escaped."""
    is_escaped = re.search(r"\\x[89a-f][0-9a-f]", name)
    return " Its name is not UTF-8: save the .obj and .mtl files as UTF-8." if is_escaped else ""


def find_bad_vertex(text: bytes) -> str | None:
    """Return the cause of a failure to read some prepared text, if that is a line which ufbx could not have read."""
    if bad := _BAD_VERTEX.search(b"\n" + text):
        line = text.count(b"\n", 0, bad.start()) + 1
        return f"line {line} should hold numbers, and is {bad[0].decode().strip()!r:.60}"
    return None


def _blocks(data: bytes) -> Iterator[str]:
    """Yield a file's text in blocks of whole lines, each after a line break.

    The geometry is all ASCII, so bytes that do not fit the encoding are escaped: a name in a code page does no harm.
    """
    stream = io.TextIOWrapper(io.BytesIO(data), detect_encoding(data), errors="backslashreplace")
    while block := stream.read(_BLOCK_CHARACTERS) + stream.readline():
        yield "\n" + block.removesuffix("\n") + "\n"


def _tidy(block: str) -> str:
    """Turn the decimal commas that some exporters take from their system into points, and single-space names."""
    if "," in block:
        block = _COMMA_LINE.sub(lambda line: line[0].replace(",", "."), block)
    return _NAME_LINE.sub(lambda line: "\n" + _escape(" ".join(line[1].split())), block)


def _tidy_library(block: str) -> str:
    return _MAP_LINE.sub(lambda line: _escape(line[0]), _tidy(_KEYWORD.sub(_respell, block)))


def _escape(line: str) -> str:
    return _NUMBERED_NAME.sub(_ESCAPED_HASH, line)


def _read_libraries(statement: str, inputs: ModelInputs) -> Iterator[str]:
    """Yield the text of each library in an `mtllib` line, where a name may have spaces and yet there may be several."""
    for written in re.split(r"(?<=\.mtl)\"?\s+", statement.partition(" #")[0].strip(), flags=re.IGNORECASE):
        name = written.strip('"')
        try:
            text = "".join(map(_tidy_library, _blocks(inputs.read_file(name))))
            if "newmtl" not in text:
                raise ValueError("it has none")
            yield text
        except OverLimitError:
            raise
        except ValueError as error:
            inputs.warn(f"The materials in {name:.300} were left out: {error}.{encoding_advice(name)}")


def _respell(keyword: re.Match[str]) -> str:
    return f"\n{(keyword[1] or '').lower()}{_KEYWORDS.get(keyword[2].lower(), keyword[2])}"
