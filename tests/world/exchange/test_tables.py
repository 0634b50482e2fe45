"""Palettes and placements from CSV, as spreadsheets save it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyrelago.world import (
    InputError,
    Material,
    extract_palette,
    extract_placements,
    flat_world,
    import_palette,
    import_placements,
)
from pyrelago.world.exchange.dispatch import import_table
from tests.support import plants_of, species_of_plants, with_placements, world_of

WORLD = world_of((1000, 1000), origin=(-100, 500))


def write_csv(tmp_path, text, encoding="utf-8"):
    (tmp_path / "table.csv").write_bytes(text.encode(encoding))
    return tmp_path / "table.csv"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,colour,spread_m_s,burn_s\nDry-Grass,,0.25,\nBruyère,#8d6280,0.125,1200.5\n", "utf-8"),
        (
            "Fuels, 2026;;;\r\n;;;\r\nNAME;Color;Spread (m/s);Burn time [s];\r\nDRY-GRASS;;0,25;;\r\n"
            "Bruyère;8D6280;0,125;1.200,5;\r\n;;;\r\n",
            "utf-8-sig",
        ),
        ('sep=;\rMaterial;RGB;Spread;Burn\rdry-grass;;25%\r"Bruyère";141, 98, 128; 0,125 ;1 200,5', "cp1252"),
        ('burn\tname\tspread\thex\r\n\tdry-grass\t2.5E-01\r\n"1,200.5"\tBruyère\t.125\t#8D6280\r\n', "utf-16"),
        ('name, spread, burn, colour\ndry-grass, "0,25"\nBruyère, "0,125", "1200,5", #8d6280\n', "utf-8"),
    ],
)
def test_a_palette_however_it_was_saved(tmp_path, text, encoding):
    warnings = []
    code_page = 1252 if encoding == "cp1252" else None
    palette = import_table(
        WORLD, write_csv(tmp_path, text, encoding), code_page=code_page, warn=warnings.append
    ).palette
    assert palette[0] == WORLD.palette[0].replace(spread_m_s=0.25)
    assert [(record.name, record.colour, record.spread_m_s, record.burn_s) for record in palette[12:]] == [
        ("Bruyère", "#8d6280", 0.125, 1200.5)
    ]
    assert not warnings


def test_placements_of_objects_and_plants_in_the_worlds_metres(tmp_path):
    text = "My hamlet\nType;X;Y;Z;Yaw;Name;Scale;Notes\n"
    text += "Powder Keg;−99,5;3;1.500;-90;;1\nBARN;20;0;600;;Old barn;;red\noak;1,5;0;510;90;;1,5\n"
    warnings = []
    world = import_table(WORLD, write_csv(tmp_path, text), warn=warnings.append)
    found = [
        (record.name, record.prefab, record.east_m, record.south_m, record.turn_deg)
        for record in world.island().objects.placements
    ]
    assert found == [("powder-keg-1", "powder-keg", 0.5, 1000, 270), ("Old barn", "barn", 120, 100, 0)]
    (oak,) = plants_of(world)
    assert (oak["x"], oak["z"], oak["turn"], oak["scale"]) == pytest.approx((101.5, 10, np.pi / 2, 1.5))
    assert species_of_plants(world).tolist() == ["oak"]
    assert warnings == [f"{tmp_path / 'table.csv'} has columns that were not read: Y, Notes."]


def test_a_table_that_is_imported_again_does_not_double_its_unnamed_objects(tmp_path):
    text = "prefab,x,z,lift\ncrates,0,600,0\ncrates,0,600,1\nhay,9,600,0\n"
    once = import_table(WORLD, write_csv(tmp_path, text))
    twice = import_table(once, write_csv(tmp_path, text + "crates,0,600,2\n"))
    assert set(once.island().objects.placements) < set(twice.island().objects.placements)
    assert len(twice.island().objects.placements) == 4


def test_a_plant_takes_the_place_only_of_its_own_species_on_its_own_spot(tmp_path):
    once = import_table(WORLD, write_csv(tmp_path, "plant,x,z\noak,0,600\noak,9,600\npine,0,600\n"))
    twice = import_table(once, write_csv(tmp_path, "plant,x,z,scale\noak,0,601,2\noak,0,600,2\n"))
    found = zip(species_of_plants(twice), *(plants_of(twice)[field] for field in ("x", "z", "scale")), strict=True)
    assert sorted(found) == [("oak", 100, 100, 2), ("oak", 100, 101, 2), ("oak", 109, 100, 1), ("pine", 100, 100, 1)]


def test_an_object_in_the_sea_gets_a_warning(tmp_path):
    warnings = []
    import_table(world_of((9, 9), height=-3), write_csv(tmp_path, "prefab,x,z\nhay,5,5"), warn=warnings.append)
    assert "1 of its objects in the sea, first 'hay-1'" in warnings[0]


def test_units_notes_and_totals_are_not_materials(tmp_path):
    warnings = []
    text = "name,spread\n,m/s\nmoss,0.5\nfrom the field trip\nTotal,0.5\n```\n"
    assert import_table(WORLD, write_csv(tmp_path, text), warn=warnings.append).palette[12:] == (
        Material(name="moss", spread_m_s=0.5),
    )
    assert [message.split(", line ")[1][0] for message in warnings] == ["4", "5", "6"]


def test_each_table_comes_back_from_its_own_extract_and_no_name_is_a_formula(tmp_path):
    odd = {
        "name": '=SUM(A1), "火"',
        "turn_deg": 12.5,
        "paint": "#102030",
        "missing": ["porch"],
        "fuel": 1.125,
        "luck": 7,
    }
    world = with_placements(
        WORLD.with_material(WORLD.palette[0].replace(name="-x; y")), ("house", 10.25, 20, odd), ("hay", 1, 2)
    )
    extract_palette(world, tmp_path / "palette.csv")
    extract_placements(world, tmp_path / "objects.csv")
    back = import_placements(import_palette(WORLD, tmp_path / "palette.csv"), tmp_path / "objects.csv")
    assert (back.palette, back.island().objects.placements) == (world.palette, world.island().objects.placements)
    assert "\n\"'=SUM" in (tmp_path / "objects.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of headings"),
        ("name,spread\n", "no materials"),
        ("name,spread\nmoss,0,25\n", "line 2: it has more cells"),
        ("name,spread\nmoss,fast\n", "line 2: spread_m_s is 'fast'"),
        ("name,spread\nmoss,nan\n", "not a number"),
        ("name,spread\nmoss,9\n", "line 2.*spread_m_s.*less than or equal to 5"),
        ('name,burn\nmoss,"1,200"\n', "two ways"),
        ("name,spread (ft/min)\nmoss,1\n", "Give metres, seconds"),
        ("name,spread\n,km/h\nmoss,1\n", "line 2: it has km/h"),
        ("name,spread,speed\nmoss,1,1\n", "two columns"),
        ("name,colour\nmoss,#12345\n", "line 2: The colour"),
        ("name,spread\nmoss,1\nMOSS,2\n", "line 3.*line 2 too"),
        ('name,spread\n"moss,1\n', "not CSV"),
        ("prefab,x,y,turn\nhay,1,2,3\n", "a z"),
        ("prefab,x,z\nhay,1,2\ncastle,1,2\n", "line 3: There is no prefab or plant called 'castle'"),
        ("prefab,x,z\nhay,1,200\n", "line 2.*off the island, which runs from 0 to 98"),
        ("prefab,x,z\nhay,1,\n", "line 2: It has no z"),
        ("prefab,x,z\nhay,1,2\nbarn\n", "line 3: It has no x"),
        ("prefab,x,z\nhay,1,2\nbarn;3;4\n", "line 3: its values are all in one cell"),
        ("name,prefab,x,z\nTotal,castle,1,2\n", "no prefab or plant called 'castle'"),
        ("name,colour,spread\nmoss,#123456,\n", "line 2: 'moss' is a new material, and has no spread"),
        ("name,colour,spread\nmoss,,\n", "line 2: 'moss' is a new material, and has no spread"),
        ("name,colour\nmoss,#123456\n", "has no spread"),
        ("name,colour,spread\n,#123456,1\n", "line 2: It has no name"),
        ("prefab;x;z\nhay;1.050;2\n", "two ways"),
        ("PK\3\4", "workbook"),
    ],
)
def test_a_bad_table_names_the_line_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        import_table(flat_world(100), write_csv(tmp_path, text))


@pytest.mark.parametrize(
    ("name", "code_page", "encoding"),
    [
        ("Амбар", 1251, "cp1251"),
        ("納屋", "932", "cp932"),
        ("Stodoła", "windows-1250", "cp1250"),
        ("Amb", "utf-16-le", "utf-16-le"),
    ],
)
def test_a_table_that_is_not_utf_8_needs_its_code_page(tmp_path, name, code_page, encoding):
    text = f"prefab;x;z;name\r\nbarn;40;530;{name}\r\n"
    with pytest.raises(InputError, match=r"not UTF-8.*Save it as UTF-8.*--code-page"):
        import_placements(WORLD, write_csv(tmp_path, text, encoding))
    for saved_as in (encoding, "utf-8-sig", "utf-16"):  # a byte-order mark outranks the code page
        world = import_placements(WORLD, write_csv(tmp_path, text, saved_as), code_page=code_page)
        assert list(world.island().objects.by_name) == [name]
    with pytest.raises(InputError, match="no code page called 'rot13'"):
        import_placements(WORLD, write_csv(tmp_path, text), code_page="rot13")


def test_a_row_with_a_prefab_and_a_place_is_never_a_total(tmp_path):
    text = "name,prefab,x,z\naverage,house,80,530\nname,prefab,x,z\nTotal,hay,9,530\nTotal,,89,1060\nSum,2,89,1060\n"
    assert list(import_table(WORLD, write_csv(tmp_path, text)).island().objects.by_name) == ["average", "Total"]


def test_stray_characters_in_a_typed_row_do_not_count(tmp_path):
    world = import_table(WORLD, write_csv(tmp_path, "name,prefab,x,z\nOld\xa0cafe\u0301\0,\uff42arn,9,530\n"))
    assert [(record.name, record.prefab) for record in world.island().objects.placements] == [("Old café", "barn")]


def test_a_material_called_total_is_read_unless_it_adds_up(tmp_path):
    text = "name,spread\nmoss,0.5\nfern,0.2\nSum,0.7\nAverage,0.35\nTotal,0.1\n"
    assert [record.name for record in import_table(WORLD, write_csv(tmp_path, text)).palette[12:]] == [
        "moss",
        "fern",
        "Total",
    ]


ODD_NAMES = [
    "average",
    "Total",
    "Sum",
    "Grand total:",
    "m",
    "name",
    "#1",
    "a\xa0b",
    "b\0",
    "e\u0301",
    "'x",
    "1,5",
    "a\r\nb",
    "\x1fa",
]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    names=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="/"), min_size=1, max_size=9), max_size=6)
)
def test_any_name_survives_extract_and_import(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("names")
    names = [Material(name=name).name for name in (*ODD_NAMES, *names) if name.strip()]
    names = list({name.casefold(): name for name in names}.values())
    world = with_placements(WORLD, *(("hay", 9 * index + 0.125, 9, {"name": name}) for index, name in enumerate(names)))
    world = replace(world, palette=(*world.palette, *(Material(name=name) for name in names)))
    extract_palette(world, folder / "a.csv")
    extract_placements(world, folder / "b.csv")
    back = import_table(import_table(WORLD, folder / "a.csv"), folder / "b.csv")
    assert (back.palette, back.island().objects.placements) == (world.palette, world.island().objects.placements)


def test_an_old_world_with_rock_in_two_cases_takes_its_own_palette_back(tmp_path):
    world = replace(WORLD, palette=(*WORLD.palette, Material(name="Rock", spread_m_s=1)))
    extract_palette(world, tmp_path / "a.csv")
    assert import_palette(world, tmp_path / "a.csv").palette == world.palette
    with pytest.raises(InputError, match="could be 'rock' or 'Rock'"):
        import_palette(world, write_csv(tmp_path, "name,spread\nROCK,1\n"))
