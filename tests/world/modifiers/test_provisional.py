"""Ground that the editor has put off never reaches anything that is kept."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.world import (
    Brush,
    Erosion,
    Growth,
    Mask,
    ObjectLine,
    SculptLayer,
    add_stamp,
    bake_modifier,
    fill_plants,
    paint,
    put_line,
    put_modifier,
    scatter,
    sculpt,
)
from pyrelago.world.edits.line_pieces import with_exact_ground
from pyrelago.world.model.document import Document
from tests.support import world_of
from tests.world.modifiers.grounds import afresh, ground_of

WEATHER = Erosion(name="weather", east_m=256, south_m=256, width_m=480, depth_m=480, gully_spacing_m=80)
WIDE = Brush(size_m=600, falloff=0)
GULLIES = Mask(least_flow=0.1)


def fenced_hill():
    south, east = np.mgrid[:65, :65] * 8.0 - 256
    hill = world_of((65, 65), 8.0, height=np.maximum(250 - np.hypot(east, south), 0) * 0.5 + 10)
    return put_line(hill, ObjectLine(name="fence", prefab="fence", points=[(150, 330), (200, 350)]))


def test_ground_that_stands_in_is_replaced_even_after_its_plan_was_asked_for():
    bare = fenced_hill()
    island = add_stamp(bare, "peak", 256, 256, width_m=200).island()
    shown = replace(island, result=island.result.showing(bare.island().result.ground()))
    shown.result.natural_ground()  # as a stroke of plants does
    assert ground_of(shown.evaluated()) == ground_of(afresh(island))


EDITS = {
    "nothing": lambda world: world,
    "paint": lambda world: paint(world, "material", "rock", [(256, 256)], WIDE, mask=GULLIES),
    "scatter": lambda world: scatter(world, {"bush": 1}, [(256, 256)], WIDE, mask=GULLIES),
    "fill_plants": lambda world: fill_plants(world, [Growth(species="bush", per_hectare=200, least_flow=0.1)]),
    "flatten": lambda world: sculpt(put_modifier(world, SculptLayer(name="top")), "flatten", [(200, 300)], on="top"),
    "bake": lambda world: bake_modifier(world, "weather"),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_in_the_console_gives_what_it_gives_in_a_script(edit):
    lightly_eroded = put_modifier(fenced_hill(), WEATHER.replace(hydraulic=1, thermal=0))
    deferring = put_modifier(Document(lightly_eroded).world, WEATHER)
    assert deferring.island().result.is_deferred
    got = with_exact_ground(edit(deferring)).island()
    wanted = edit(put_modifier(fenced_hill(), WEATHER)).island()
    assert ground_of(got) == ground_of(wanted)
    assert got.objects.placements == wanted.objects.placements
