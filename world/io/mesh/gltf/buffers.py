"""`GltfBuffers`: the bytes and arrays behind a glTF document, decompressed where they need it."""

import base64
from typing import Any
from urllib.parse import unquote

import numpy as np
import pygltflib

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MESH_TRIANGLES
from pyrelago.world.io.mesh.gltf.document import extension
from pyrelago.world.io.mesh.method_cache import cached_method
from pyrelago.world.io.mesh.model_inputs import ModelInputs

_COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class GltfBuffers:
    """Reads each buffer, view and accessor once. What is unpacked or copied counts against the model's limit."""

    def __init__(self, document: pygltflib.GLTF2, binary: bytes, inputs: ModelInputs) -> None:
        self._document = document
        self._binary = binary
        self._inputs = inputs

    def fetch(self, uri: str) -> bytes:
        """Return the bytes in a data URI, or those of the file that any other names."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return self._inputs.read_file(unquote(uri))

    def as_floats(self, index: int, values: Array) -> Array:
        """Return an accessor's values as floats, from 0 or −1 to 1 if it holds normalised integers."""
        if self._document.accessors[index].normalized and values.dtype.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1)
        return values.astype(np.float32, copy=False)

    @cached_method
    def accessor(self, index: int) -> Array:
        """Return an accessor's elements as rows, in the type that they are stored in."""
        accessor = self._document.accessors[index]
        width = _COMPONENT_COUNTS[accessor.type]
        dtype = np.dtype(_COMPONENT_TYPES[accessor.componentType])
        if not 0 <= accessor.count <= 3 * MAX_MESH_TRIANGLES:
            raise ValueError(f"it has more corners than the limit of {MAX_MESH_TRIANGLES:,} triangles can")
        if accessor.bufferView is None:
            values = np.broadcast_to(np.zeros(width, dtype), (accessor.count, width))
        else:
            values = self._rows(accessor, accessor.count, width, dtype)
        if sparse := accessor.sparse:
            self._inputs.reserve(values.nbytes)
            values = values.copy()
            indices = self._rows(
                sparse.indices, sparse.count, 1, np.dtype(_COMPONENT_TYPES[sparse.indices.componentType])
            )
            values[indices[:, 0]] = self._rows(sparse.values, sparse.count, width, dtype)
        return values

    def _rows(self, source: Any, count: int, width: int, dtype: np.dtype) -> Array:
        """Return rows of a buffer view, without copying."""
        view = self.view(source.bufferView)
        row_bytes = width * dtype.itemsize
        stride = self._document.bufferViews[source.bufferView].byteStride or row_bytes
        if min(source.byteOffset, stride, count) < 0 or source.byteOffset + (count - 1) * stride + row_bytes > len(
            view
        ):
            raise ValueError("its data is cut short")
        return np.ndarray((count, width), dtype, view, source.byteOffset, (stride, dtype.itemsize))

    @cached_method
    def view(self, index: int) -> memoryview:
        """Return the bytes of a buffer view."""
        view = self._document.bufferViews[index]
        packed = extension(view, "KHR_meshopt_compression") or extension(view, "EXT_meshopt_compression")
        return self._decode_meshopt(packed) if packed else self._slice(view.buffer, view.byteOffset, view.byteLength)

    def _decode_meshopt(self, packed: dict[str, Any]) -> memoryview:
        import meshopt

        data = self._slice(packed["buffer"], packed.get("byteOffset", 0), packed["byteLength"])
        count = int(packed["count"])
        stride = int(packed["byteStride"])
        self._inputs.reserve(count * stride)
        try:
            rows = meshopt.decode_gltf_buffer(bytes(data), count, stride, packed["mode"], packed.get("filter"))
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"its meshopt data is damaged ({error})") from error
        return np.asarray(rows).reshape(-1).view(np.uint8).data

    def _slice(self, buffer: int, offset: int, length: int) -> memoryview:
        data = memoryview(self._buffer(buffer))[offset:][:length]
        if offset < 0 or not 0 < len(data) == length:
            raise ValueError("its data is cut short")
        return data

    @cached_method
    def _buffer(self, index: int) -> bytes:
        uri = self._document.buffers[index].uri
        try:
            return self._binary if uri is None else self.fetch(uri)
        except ValueError as error:
            raise ValueError(f"it needs {uri:.80}, but {error}") from error
