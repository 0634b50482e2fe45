"""Reading the buffers, accessors and images behind a glTF file's JSON."""

import base64
import json
import struct
from functools import cache
from typing import Any
from typing import Any as ReferencedFiles
from urllib.parse import unquote

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MESH_TRIANGLES

_COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_INSTANCING = "EXT_mesh_gpu_instancing"
_COMPRESSIONS = "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"


class GltfData:
    """A parsed glTF or GLB file, whose JSON is `tree`, with access to the binary data that the JSON refers to.

    A malformed structure raises whichever error Python has for it, such as `KeyError` or `TypeError`.
    """

    def __init__(self, data: bytes, referenced: ReferencedFiles) -> None:
        text, self._binary = _split_glb(data) if data.startswith(b"glTF") else (data, b"")
        try:
            self.tree: dict[str, Any] = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ValueError("it is cut short, or is not glTF") from error
        if not str(self.tree["asset"]["version"]).startswith("2"):
            raise ValueError("only glTF 2 is read")
        if needed := [name for name in self.tree.get("extensionsRequired", ()) if name in _COMPRESSIONS]:
            raise ValueError(f"it is compressed with {needed[0]}, which must be turned off")
        if _INSTANCING in self.tree.get("extensionsUsed", ()) or _INSTANCING in self.tree.get("extensionsRequired", ()):
            raise ValueError(f"its copies are made with {_INSTANCING}, which must be turned off")
        self._referenced = referenced
        self._buffer = cache(self._read_buffer)

    def read_accessor(self, index: int) -> Array:
        """Return an accessor's elements as rows, with sparse values applied and normalised integers as floats."""
        accessor = self.tree["accessors"][index]
        count = accessor["count"]
        width = _COMPONENT_COUNTS[accessor["type"]]
        dtype = np.dtype(_COMPONENT_TYPES[accessor["componentType"]])
        if not 0 <= count <= 3 * MAX_MESH_TRIANGLES:
            raise ValueError(f"it has more corners than the limit of {MAX_MESH_TRIANGLES:,} triangles can")
        values = (
            self._read_rows(accessor, count, width, dtype)
            if "bufferView" in accessor
            else np.zeros((count, width), dtype)
        )
        if sparse := accessor.get("sparse"):
            index_type = np.dtype(_COMPONENT_TYPES[sparse["indices"]["componentType"]])
            values = values.copy()
            indices = self._read_rows(sparse["indices"], sparse["count"], 1, index_type)[:, 0]
            values[indices] = self._read_rows(sparse["values"], sparse["count"], width, dtype)
        if accessor.get("normalized") and dtype.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(dtype).max), -1)
        return values

    def read_image(self, index: int) -> bytes:
        """Return the encoded bytes of an image, whether it is embedded or in another file."""
        image = self.tree["images"][index]
        return self._fetch(image["uri"]) if "uri" in image else bytes(self._buffer_view(image["bufferView"]))

    def image_name(self, index: int) -> str:
        """Return what to call an image in a message: its file's name, or its number if it is embedded."""
        uri = self.tree["images"][index].get("uri", "data:")
        return f"number {index}" if uri.startswith("data:") else unquote(uri)

    def _read_rows(self, source: dict[str, Any], count: int, width: int, dtype: np.dtype) -> Array:
        """Return rows of a buffer view, without copying. NumPy refuses rows that run past the view's end."""
        view = source["bufferView"]
        offset = source.get("byteOffset", 0)
        stride = self.tree["bufferViews"][view].get("byteStride") or width * dtype.itemsize
        if offset < 0 or stride < 0:
            raise ValueError("it has a negative offset")
        return np.ndarray((count, width), dtype, self._buffer_view(view), offset, (stride, dtype.itemsize))

    def _buffer_view(self, index: int) -> memoryview:
        view = self.tree["bufferViews"][index]
        data = memoryview(self._buffer(view["buffer"]))[view.get("byteOffset", 0) :][: view["byteLength"]]
        if not 0 < len(data) == view["byteLength"]:
            raise ValueError("its data is cut short")
        return data

    def _read_buffer(self, index: int) -> bytes:
        uri = self.tree["buffers"][index].get("uri")
        try:
            return self._binary if uri is None else self._fetch(uri)
        except ValueError as error:
            raise ValueError(f"it needs {uri:.80}, but {error}") from error

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return self._referenced.read(unquote(uri))


def _split_glb(data: bytes) -> tuple[bytes, bytes]:
    """Split a GLB file into its JSON chunk and its binary chunk."""
    if len(data) < 20 or struct.unpack_from("<I", data, 8)[0] > len(data):
        raise ValueError("it is cut short")
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return data[20:end], data[end + 8 :]
