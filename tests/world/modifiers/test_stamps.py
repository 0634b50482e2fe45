"""Stamps: their shape on the ground, and their images in the art folder."""

from dataclasses import replace

import numpy as np
import pytest

import pyrelago.world as pw
from pyrelago.editor.checks.runner import check_world
from pyrelago.world.assets.stamps import image as stamp_images
from pyrelago.world.exchange.art_swap import ArtSwap
from pyrelago.world.storage.load import scan_world
from tests.git import Team
from tests.ramp_files import CODES, RAMP, write_map, write_tiles
from tests.support import world_of, write_raster
from tests.world.version_control.levels import settle

FLAT = world_of((200, 200), height=30)
EAST_M, SOUTH_M = 2.0 * np.indices((200, 200))[::-1]
WHOLE_RAMP = {"east_m": 164, "south_m": 132, "width_m": 128, "height_m": 72, "fade": 0}
"""The place of a stamp of the ramp whose pixels lie on the island's samples, from row 50 and column 50."""


def heights(world):
    return world.island().height.read()


def inside(world):
    return heights(world)[51:82, 51:114]


@pytest.fixture
def ramp(tmp_path):
    return write_raster(tmp_path / "ramp.png", CODES)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, lambda stamp: 30 + stamp),
        ({"blend": "subtract", "lift_m": 2}, lambda stamp: 28 - stamp),
        ({"blend": "keep_higher", "lift_m": -20}, lambda stamp: np.maximum(30, 10 + stamp)),
        ({"blend": "keep_lower", "on_ground": False}, lambda stamp: np.minimum(30, stamp)),
        ({"blend": "replace", "on_ground": False, "strength": 50}, lambda stamp: 15 + stamp / 2),
        ({"turn_deg": 180, "height_m": -72}, lambda stamp: 30 - stamp[::-1, ::-1]),
    ],
)
def test_each_blend_mode_and_no_trace(ramp, fields, expected):
    world = pw.add_stamp(FLAT, ramp, **WHOLE_RAMP | fields)
    np.testing.assert_allclose(inside(world), expected(RAMP - 20)[1:-1, 1:-1], atol=0.01)
    assert (heights(world)[(abs(EAST_M - 164) > 64) | (abs(SOUTH_M - 132) > 32)] == 30).all()
    assert (heights(pw.remove_modifier(world, "ramp-1")) == 30).all()


def test_it_turns_clockwise_fades_at_its_edges_and_may_overhang_the_island(ramp):
    world = pw.add_stamp(FLAT, ramp, 60, 200, width_m=500, depth_m=160, height_m=72, turn_deg=35, fade=40)
    across, down = (
        part((EAST_M - 60 + 1j * (SOUTH_M - 200)) * np.exp(-1j * np.radians(35))) / half_m
        for part, half_m in ((np.real, 250), (np.imag, 80))
    )
    rise = heights(world) - 30
    core = np.maximum(abs(across), abs(down)) <= 0.6
    np.testing.assert_allclose(rise[core], (32 * (across + 1) + 4 * (down + 1))[core], atol=0.01)
    assert ((rise != 0) <= (np.maximum(abs(across), abs(down)) < 1)).all()
    assert np.hypot(*np.gradient(rise, 2)).max() < 1.5 * 72 / 32  # a smoothstep over the 32 m that fade


def test_one_that_stands_on_the_ground_follows_it(ramp):
    world = pw.add_stamp(FLAT, ramp, **WHOLE_RAMP, blend="replace")
    raised = world.with_island(world.island().with_values(height=np.full((200, 200), 45.0)))
    np.testing.assert_allclose(inside(raised), inside(world) + 15, atol=1e-4)


def test_it_is_smooth_when_magnified_and_does_not_alias_when_shrunk(tmp_path):
    coarse = write_raster(tmp_path / "coarse.tif", np.random.default_rng(0).uniform(0, 1, (9, 9)).astype("f4"))
    found = heights(pw.add_stamp(FLAT, coarse, 200, 200, width_m=720, height_m=200, fade=0))[100].astype(float)
    assert abs(np.diff(found, 3)).max() < 0.08 * abs(np.diff(found, 2)).max()
    stripes = write_raster(tmp_path / "stripes.png", np.tile(np.uint16([0, 65535, 32768]), (600, 200)))
    for depth_m in (46, 390):
        found = heights(pw.add_stamp(FLAT, stripes, 200, 200, width_m=46, depth_m=depth_m, height_m=20, turn_deg=7))
        np.testing.assert_allclose(found[96:105, 96:105], 40, atol=0.2)


@pytest.mark.parametrize(("name", "extreme_m"), [("peak", 80), ("ridge", 80), ("mesa", 80), ("crater", -20)])
def test_a_built_in_stamp_has_its_height_and_meets_the_ground_with_no_fade(name, extreme_m):
    found = heights(pw.add_stamp(FLAT, name, 200, 200, width_m=380, depth_m=380, height_m=50, fade=0))
    assert found.flat[abs(found - 30).argmax()] == pytest.approx(extreme_m, abs=1)
    np.testing.assert_allclose(found[[6, 194], :], 30, atol=0.1)


def test_any_heightmap_is_a_stamp_and_one_file_is_kept_untouched(tmp_path):
    (raw := tmp_path / "ramp.r16").write_bytes(CODES.tobytes())
    alone = [(write_map(tmp_path / "map.tif"), {}), (raw, {"raw": "65x33:u16le"})]
    with_others = [write_tiles(tmp_path / "tiles", CODES, (16, 16)), write_map(tmp_path / "ehdr.bil", driver="EHdr")]
    for number, (path, options) in enumerate([*alone, *((path, {}) for path in with_others)]):
        folder = tmp_path / f"world-{number}"
        pw.save_world(pw.add_stamp(FLAT, path, **WHOLE_RAMP, **options), folder)
        (copy,) = (folder / "art" / "stamps").iterdir()
        assert (copy.suffix == ".npy") if path in with_others else (copy.read_bytes() == path.read_bytes())
        opened = pw.open_world(folder)
        afresh = opened.with_island(replace(opened.island(), result=None))
        np.testing.assert_allclose(inside(afresh), RAMP[1:-1, 1:-1] + 10, atol=0.01)
    stamp = pw.add_stamp(FLAT, alone[0][0], 99, 99, width_m=256).island().stack.named("map-1")
    assert (stamp.depth_m, stamp.height_m) == (128, 144)  # a map keeps its own slopes


def test_a_real_brush_stamp_reaches_its_height(samples):
    world = pw.add_stamp(FLAT, samples / "t3d_mountain1.exr", 200, 200, width_m=390, height_m=100)
    assert heights(world).max() == pytest.approx(130, abs=1)


def test_a_drag_decodes_nothing_and_a_rename_changes_no_region(ramp, monkeypatch):
    world = pw.add_stamp(FLAT, ramp, **WHOLE_RAMP)
    stamp = world.island().stack.named("ramp-1")
    monkeypatch.setattr(stamp_images, "_decode", None)
    for step in range(3):
        stamp = stamp.replace(east_m=100 + step, width_m=40 + 30 * step)
        world = pw.put_modifier(world, stamp)
        assert heights(world).max() > 90
    renamed = pw.put_modifier(world, stamp.replace(name="hill"), replacing="ramp-1")
    assert renamed.island().height is world.island().height


def test_its_image_goes_with_its_island_and_leaves_with_it_unless_it_is_the_teams_own(ramp, tmp_path):
    (tmp_path / "other").mkdir()
    namesake = write_raster(tmp_path / "other" / "ramp.png", CODES[::-1, ::-1])
    stamped = pw.add_stamp(FLAT, ramp, **WHOLE_RAMP)
    pw.save_world(
        pw.add_island(pw.add_stamp(FLAT, namesake, **WHOLE_RAMP), stamped, name="copy"), folder := tmp_path / "w"
    )
    world = pw.open_world(folder)
    assert (replace(world.island("copy"), result=None).height.read() == heights(stamped)).all()
    pw.save_world(pw.remove_modifier(pw.remove_island(world, "copy"), "ramp-1"), folder)
    assert not list(folder.glob("art/*/*"))

    (own := folder / "art" / "stamps" / "own.png").parent.mkdir(parents=True, exist_ok=True)
    own.write_bytes(ramp.read_bytes())
    pw.save_world(pw.add_stamp(pw.open_world(folder), own, **WHOLE_RAMP), folder)
    pw.save_world(pw.remove_modifier(pw.open_world(folder), "own-1"), folder)
    assert own.exists()


def test_an_image_that_is_saved_over_is_taken_up_and_a_bad_or_missing_one_is_named(tmp_path):
    pw.save_world(pw.add_stamp(FLAT, write_map(tmp_path / "map.tif"), **WHOLE_RAMP), folder := tmp_path / "world")
    world = pw.open_world(folder)
    stamp = scan_world(folder).stamp
    copy = write_map(folder / "art" / "stamps" / "map.tif", RAMP[::-1, ::-1])
    swap = ArtSwap.find(world, stamp, folder)
    swap.check_images(world, lambda stage, share: None)
    for changed in (swap.apply(world), pw.open_world(folder)):
        np.testing.assert_allclose(inside(changed), RAMP[-2:0:-1, -2:0:-1] + 10, atol=0.01)
    for damage, cause in ((lambda: copy.write_bytes(b"II*"), "is cut short"), (copy.unlink, "is missing")):
        damage()
        with pytest.raises(pw.InputError, match=f"The stamp 'map-1' has no image: art/stamps/map.tif {cause}"):
            pw.open_world(folder).evaluated()
        (problem,) = check_world(pw.open_world(folder))
        assert (heights(problem.fix.apply(pw.open_world(folder))) == 30).all()


def test_what_makes_no_stamp_is_refused(ramp, tmp_path):
    for image, fields, message in (
        ("volcano", {}, "nor one of peak, ridge, mesa, crater"),
        (tmp_path / "gone.exr", {}, "does not exist"),
        (write_raster(tmp_path / "level.png", CODES * 0), {}, "level all over"),
        (ramp, {"blend": "screen"}, "keep_higher"),
        (ramp, {"width_m": np.nan}, "width_m"),
        (ramp, {"east_m": 9000}, "off its island"),
    ):
        with pytest.raises(pw.InputError, match=message):
            pw.add_stamp(FLAT, image, **WHOLE_RAMP | fields)


def test_a_newer_heightmap_replaces_the_base_and_keeps_what_was_built(tmp_path):
    def built_on(world):
        world = pw.add_stamp(world, "peak", 150, 150, width_m=200)
        world = pw.lay_path(world, pw.Pathway(name="road", points=[(20, 100), (380, 200)]))
        barn = pw.Placement(name="barn", prefab="barn", east_m=300, south_m=300)
        return pw.paint(pw.settle_object(pw.place_objects(world, [barn]), "barn"), "material", "rock", [(50, 350)])

    newer = (40 + EAST_M / 20 + 3 * np.sin(SOUTH_M / 30)).astype("f4")
    world = pw.import_layer(built_on(FLAT), "height", write_raster(tmp_path / "newer.tif", newer))
    expected = built_on(world_of((200, 200), height=newer))
    assert (world.island().base.height.read() == newer).all()
    assert (heights(world) == heights(expected)).all()
    assert (world.island().material.read() == expected.island().material.read()).all()

    eroded = heights(world) - np.random.default_rng(0).uniform(0.2, 0.6, newer.shape).astype("f4")
    back = pw.import_layer(world, "height", write_raster(tmp_path / "eroded.tif", eroded))
    np.testing.assert_allclose(back.island().base.height.read(), newer - 0.4, atol=0.21)  # the peak is not in it


def test_a_merge_keeps_the_image_that_one_side_dropped_and_both_sides_changes_to_the_crop(ramp, tmp_path):
    cut = pw.heightmap_world(write_map(tmp_path / "land.tif"), shore_m=10, material="rock")
    team = Team(tmp_path / "team", pw.add_stamp(cut, ramp, 40, 30, width_m=50))

    def with_crop(world, **changes):
        return world.with_island(replace(world.island(), crop=world.island().crop.replace(**changes)))

    def with_copy(world):
        return pw.put_modifier(world, world.island().stack.named("ramp-1").replace(name="copy", east_m=90))

    team.diverge(
        lambda world: with_crop(pw.remove_modifier(world, "ramp-1"), shore_m=12),
        lambda world: with_crop(with_copy(world), sea_level_m=3),
    )
    assert not team.merge()
    settle(team)
    merged = pw.open_world(team.folder).evaluated()
    assert (merged.island().crop.shore_m, merged.island().crop.sea_level_m) == (12, 3)
    assert (heights(merged) == heights(pw.add_stamp(cut, ramp, 90, 30, width_m=50))).all()
