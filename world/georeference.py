"""Where an island's elevation file lay on the Earth, so that later layers can be placed by their coordinates."""

from pydantic import Field

from pyrelago.world.record import Record


class Georeference(Record):
    """An island's place in a coordinate reference system."""

    crs: str = Field("", max_length=20_000, description="As WKT; empty if the file named none")
    transform: tuple[float, float, float, float, float, float] = Field(
        description="a to f: the sample at a column and row lies at a × column + b × row + c, d × column + e × row + f"
    )
