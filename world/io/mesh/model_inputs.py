"""`ModelInputs`: the files and images of the one model that is being read, each fetched once and within the limits."""

from collections.abc import Callable

from pyrelago.world.core.errors import Warn
from pyrelago.world.core.limits import MAX_MODEL_BYTES, MAX_MODEL_IMAGES
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.referenced_files import ReadReferenced


class OverLimitError(ValueError):
    """A model is past a limit. Unlike the loss of one texture, this stops the reading."""


class ModelInputs:
    """What a format's reader is given besides the file's bytes."""

    def __init__(self, read_referenced: ReadReferenced, warn: Warn, progress: Progress) -> None:
        self._read_referenced = read_referenced
        self._warn = warn
        self._progress = progress
        self._share = 0.0
        self._bytes = 0
        self._files: dict[str, bytes | str] = {}
        """Each file's bytes, or why it cannot be read."""
        self._images: dict[object, ImageFile | None] = {}
        self._warnings = set[str]()

    def warn(self, message: str) -> None:
        """Give a warning, unless it has been given."""
        if message not in self._warnings:
            self._warnings.add(message)
            self._warn(message)

    def progress(self, share: float | None = None) -> None:
        """Report the share that is done, or the last one again, so that the reading can be cancelled."""
        self._share = self._share if share is None else share
        self._progress("Reading", self._share)

    def reserve(self, byte_count: int) -> None:
        """Count bytes that are about to be unpacked or copied, and refuse the model if they come to too many."""
        self._bytes += max(byte_count, 0)
        if self._bytes > MAX_MODEL_BYTES:
            limit = f"{MAX_MODEL_BYTES // 2**20:,} MB"
            raise OverLimitError(f"its data and the files that it names come to more than the limit of {limit}")

    def read_file(self, name: str) -> bytes:
        """Return the bytes of a file that the model names, or raise `ValueError` with why not."""
        if name not in self._files:
            self.progress()
            try:
                data = self._files[name] = self._read_referenced(name)
            except ValueError as error:
                self._files[name] = str(error)
            else:
                self.reserve(len(data))
        if isinstance(result := self._files[name], str):
            raise ValueError(result)
        return result

    def image(self, key: object, name: str, read: Callable[[], bytes], advice: str = "") -> ImageFile | None:
        """Return an image that is known to decode, or warn with its name and return None. Each key is read once."""
        if key not in self._images:
            if len(self._images) >= MAX_MODEL_IMAGES:
                raise OverLimitError(f"it has more than the limit of {MAX_MODEL_IMAGES:,} images")
            self.progress()
            try:
                image = ImageFile.shared(name.replace("\\", "/").rpartition("/")[2], read())
                self._images[key] = image if image.thumbnail.size else None
            except OverLimitError:
                raise
            except ValueError as error:
                self._images[key] = None
                self.warn(f"The texture {name:.300} was left out: {error}.{advice}")
        return self._images[key]
