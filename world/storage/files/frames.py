"""A file of Zstandard frames, which ends with a header in a frame that Zstandard's own tools skip."""

import struct
import zlib
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import BinaryIO

_SKIPPABLE_MAGIC = 0x184D2A50
_LENGTH = struct.Struct("<I")
_MAX_TRAILER_BYTES = 2**25
_CUT_SHORT = "it is cut short, or does not match its checksum"


def join_frames(header: str, frames: Iterable[bytes]) -> bytes:
    """Return the bytes of a file with these frames, and with a header of one line."""
    frames = list(frames)
    payload = b"".join(frames)
    numbers = " ".join(map(str, (zlib.crc32(payload), *map(len, frames))))
    trailer = f"{header}\n{numbers}".encode()
    start = struct.pack("<II", _SKIPPABLE_MAGIC, len(trailer) + _LENGTH.size)
    return payload + start + trailer + _LENGTH.pack(len(trailer))


def split_frames(data: bytes) -> tuple[str, list[bytes]]:
    """Return a file's header and its frames, or raise `ValueError` if it is damaged."""
    length = _trailer_length(data[-_LENGTH.size :], len(data))
    header, _, numbers = data[-_LENGTH.size - length : -_LENGTH.size].partition(b"\n")
    if not (numbers.strip() and numbers.replace(b" ", b"").isdigit()):
        raise ValueError(_CUT_SHORT)
    crc, *sizes = map(int, numbers.split())
    if zlib.crc32(data[: sum(sizes)]) != crc:
        raise ValueError(_CUT_SHORT)
    return header.decode(), [data[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def read_header(stream: BinaryIO) -> str:
    """Return a file's header without reading its frames, or raise `ValueError`."""
    size = stream.seek(0, 2)
    stream.seek(max(size - _LENGTH.size, 0))
    length = _trailer_length(stream.read(_LENGTH.size), size)
    stream.seek(size - _LENGTH.size - length)
    return stream.read(length).partition(b"\n")[0].decode()


def _trailer_length(ending: bytes, file_size: int) -> int:
    length = int.from_bytes(ending, "little")
    if not 0 < length <= min(file_size - 3 * _LENGTH.size, _MAX_TRAILER_BYTES):
        raise ValueError(_CUT_SHORT)
    return length
