"""Writers of EXR files for tests, including a kind that OpenEXR's Python writer cannot make."""

import struct

import numpy as np
import OpenEXR


def write_exr(path, **channels):
    """Write a scanline EXR with these named channels, and return its path."""
    OpenEXR.File({"type": OpenEXR.scanlineimage}, channels).write(str(path))
    return path


def write_subsampled_exr(path, **channels):
    """Write uncompressed half floats, and return the path. A channel of half the size is subsampled, as chroma is."""

    def attribute(name, kind, body):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(body)) + body

    rows, columns = max(values.shape for values in channels.values())
    steps = {name: rows // len(channels[name]) for name in sorted(channels)}
    listed = b"".join(f"{name}\0".encode() + struct.pack("<4i", 1, 0, step, step) for name, step in steps.items())
    window = struct.pack("<4i", 0, 0, columns - 1, rows - 1)
    header = b"".join(
        [
            struct.pack("<2i", 20000630, 2),
            attribute("channels", "chlist", listed + b"\0"),
            attribute("compression", "compression", b"\0"),
            attribute("dataWindow", "box2i", window),
            attribute("displayWindow", "box2i", window),
            attribute("lineOrder", "lineOrder", b"\0"),
            attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
            attribute("screenWindowCenter", "v2f", struct.pack("<2f", 0, 0)),
            attribute("screenWindowWidth", "float", struct.pack("<f", 1)),
            b"\0",
        ]
    )
    lines = []
    for row in range(rows):
        parts = [channels[name][row // step].astype("<f2").tobytes() for name, step in steps.items() if row % step == 0]
        lines.append(struct.pack("<2i", row, sum(map(len, parts))) + b"".join(parts))
    offsets = len(header) + 8 * rows + np.cumsum([0, *map(len, lines[:-1])])
    path.write_bytes(header + offsets.astype("<u8").tobytes() + b"".join(lines))
    return path
