"""The placements table's columns for scale, tilt, groups, properties, ids and lines."""

import pytest

from pyrelago.world import (
    InputError,
    ObjectLine,
    extract_placements,
    import_placements,
    move_objects,
    put_line,
    remove_objects,
)
from pyrelago.world.exchange.dispatch import import_table
from tests.support import with_placements, world_of
from tests.tilted_level import tilted_level

EMPTY = world_of((50, 50))


def imported(tmp_path, text, world=EMPTY):
    warnings = []
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return import_table(world, tmp_path / "table.csv", warn=warnings.append), warnings


def test_extract_and_import_lose_nothing(tmp_path):
    longest = {f"text {number}": "\0" * 4000 for number in range(64)}
    world = with_placements(tilted_level(), ("hay", 9, 9, {"properties": longest}))
    world = put_line(world, ObjectLine(name="-pen", prefab="fence", points=[(5, 70), (25, 80)], group="a\xa0b"))
    world = move_objects(world, ["crates-2", "crates-3"], turn_deg=40, scale=1.1)
    extract_placements(world, tmp_path / "objects.csv")
    warnings = []
    bare = remove_objects(world, world.island().objects.by_name)
    back = import_placements(bare, tmp_path / "objects.csv", warn=warnings.append)
    assert back.island().objects.placements == world.island().objects.placements
    assert not warnings

    elsewhere = import_placements(tilted_level(), tmp_path / "objects.csv", warn=warnings.append)
    assert elsewhere.island().objects.placements == tuple(
        placement.replace(line=None) for placement in world.island().objects.placements
    )
    assert "pieces of '-pen', and island has no such line" in warnings[0]

    moved, _ = imported(tmp_path, "name,prefab,east,south\n'-pen.1,fence,5,60\n", world)
    assert moved.island().objects.by_name["-pen.1"].line == "-pen"


def test_a_typed_table_scales_and_tilts_its_objects(tmp_path):
    text = "Prefab;X;Z;Scale;Pitch (°);Roll;Stretch X;Group;Properties\n"
    text += 'hay;5;5;1,5;-10;350;2; farm / yard ;{"a": 1.0, "b": 2}\nhay;9;9\n'
    world, warnings = imported(tmp_path, text)
    first, second = world.island().objects.placements
    assert (first.scale, first.pitch_deg, first.roll_deg, first.stretch) == (1.5, -10, -10, (2, 1, 1))
    assert (first.group, repr(first.properties)) == ("farm/yard", "{'a': 1.0, 'b': 2}")
    assert (second.scale, second.group, second.properties, warnings) == (1, None, {}, [])


def test_another_programs_id_and_group_columns_do_no_harm(tmp_path):
    world = with_placements(EMPTY, ("hay", 1, 1, {"id": "mine"}))
    world, warnings = imported(tmp_path, "ID,name,prefab,x,z\n1.23457E+15,hay-1,hay,5,5\n", world)
    assert [(one.id, one.east_m) for one in world.island().objects.placements] == [("mine", 5)]
    assert "line 2: ids such as '1.23457E+15' were not used" in warnings[0]
    world, _ = imported(tmp_path, "id,group,name,spread\n1,low,moss,0.5\n")
    assert world.palette[-1].name == "moss"


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("scale", "0", "scale.*greater than or equal to 0.01"),
        ("scale", "-1", "scale.*greater than or equal to 0.01"),
        ("scale", "NaN", "scale is 'NaN', which is not a number"),
        ("scale", "99", "a part of 'hay-2' is 257 m long"),
        ("stretch_y", "0", r"stretch\[1\]"),
        ("pitch", "inf", "not a number"),
        ("group", "a/" * 17, "groups go up to 16 deep"),
        ("properties", "locked=true", "Write them as JSON"),
        ("properties", '{"a": 1', "Write them as JSON"),
        ("properties", '[["a", 1]]', "Write them as JSON"),
        ("properties", "[" * 100_000, "Write them as JSON"),
        ("properties", '{"a": 1, "a ": 2}', "Two properties are called 'a'"),
        ("properties", '{"a": NaN}', "'a' must be a finite number"),
        ("properties", '{"a": null}', "'a' must be text, a number, true or false"),
        ("properties", r'{"a": "\ud800"}', "half of a surrogate pair"),
        ("properties", r'{"\ud800": 1}', "properties"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_value_names_its_line(tmp_path, column, cell, message):
    with pytest.raises(InputError, match=f"table.csv, line 3: .*{message}"):
        imported(tmp_path, f"prefab;x;z;{column}\nhay;5;5;\nhay;20;20;{cell}\n")
