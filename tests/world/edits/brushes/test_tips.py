"""Images as brush tips, with spacing, jitter and a pen's pressure; ramps, terraces and the scale of noise."""

import numpy as np
import pytest
from PIL import Image

from pyrelago.world import Brush, BrushTip, InputError, Mask, erase_plants, paint, scatter, sculpt
from pyrelago.world.edits.brushes.tip_images import BUILT_IN_TIPS, load_tip_image
from pyrelago.world.io.raster.formats.exr import write_exr
from tests.support import FOREST, GRASS, plants_of, with_plants, world_of

ROWS, COLUMNS = np.indices((100, 100))
FLAT = world_of((100, 100))
WEDGE = np.tile(np.linspace(1, 0, 20)[:, None], 20) * (np.arange(20) < 15)
"""White at the top and black at the bottom, with a black strip down the right."""


def heights(world):
    return world.island().height.read()


def raised(places, size_m=40, **tip):
    return heights(sculpt(FLAT, "raise", places, Brush(size_m=size_m, falloff=0, tip=BrushTip(**tip)), metres=1)) - 10


def save_picture(path, values):
    Image.fromarray(values).save(path)


@pytest.fixture
def wedge(tmp_path):
    save_picture(tmp_path / "wedge.png", np.rint(65535 * WEDGE).astype(np.uint16))
    return tmp_path / "wedge.png"


def codes(*channels):
    return np.rint(255 * np.dstack(channels)).astype(np.uint8).squeeze()


@pytest.mark.parametrize(
    ("name", "write", "values", "tolerance"),
    [
        ("8.png", save_picture, codes(WEDGE), 0.002),
        ("16.png", save_picture, np.rint(65535 * WEDGE).astype(np.uint16), 1e-5),
        ("white on clear.png", save_picture, codes(1 + 0 * WEDGE, WEDGE), 0.002),
        ("ink on clear.png", save_picture, codes(*[WEDGE == 0] * 3, WEDGE), 0.002),
        ("grey and alpha.png", save_picture, codes(WEDGE**0.5, WEDGE**0.5), 0.004),
        ("red.exr", write_exr, np.dstack([WEDGE, 0 * WEDGE, 0 * WEDGE]), 1e-5),
        ("metres.exr", write_exr, 300 + 800 * WEDGE[..., None], 1e-5),
        ("voids.tif", save_picture, np.where(WEDGE > 0, WEDGE, np.nan).astype(np.float32), 1e-5),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_image_is_imprinted_pixel_for_sample_with_its_top_to_the_north(tmp_path, name, write, values, tolerance):
    write(tmp_path / name, values)
    found = raised([(99, 99)], image=str(tmp_path / name), edge_fade=0)
    np.testing.assert_allclose(found, np.pad(WEDGE, 40), atol=tolerance)


def test_a_tip_turns_clockwise_by_its_angle_and_with_the_stroke(wedge):
    def first_imprint(*places, **tip):
        return raised([(99, 99), *places], image=wedge, edge_fade=0, spacing=500, **tip)[40:60, 40:60]

    np.testing.assert_allclose(first_imprint(turn_deg=90), np.rot90(WEDGE, -1), atol=1e-4)
    np.testing.assert_allclose(first_imprint((150, 99), follows_stroke=True), np.rot90(WEDGE, -1), atol=1e-4)
    np.testing.assert_allclose(first_imprint((99, 150), follows_stroke=True, turn_deg=90), np.rot90(WEDGE), atol=1e-4)
    np.testing.assert_allclose(first_imprint(follows_stroke=True), WEDGE, atol=1e-4)


def test_a_long_image_keeps_its_shape_a_fine_one_is_averaged_and_a_changed_file_is_read_again(tmp_path):
    file = tmp_path / "tip.png"
    save_picture(file, codes(np.ones((10, 20))))
    assert raised([(99, 99)], image=file, edge_fade=0).sum(axis=0)[40:60].tolist() == [10] * 20
    assert 0 < raised([(99, 99)], image=file, edge_fade=50)[50, 41] < 0.3
    save_picture(file, codes(np.indices((512, 512)).sum(axis=0) % 2))
    np.testing.assert_allclose(raised([(99.3, 99.3)], image=file, edge_fade=0)[42:58, 42:58], 0.5, atol=0.01)


def test_imprints_keep_their_spacing_and_jitter_keeps_its_bounds():
    line = [(20, 100), (180, 100)]
    assert np.flatnonzero(np.diff(raised(line, 10, spacing=400)[50]) > 0).tolist() == [7, 27, 47, 67, 87]
    strayed = np.flatnonzero(raised(line, 10, place_jitter=200).any(axis=1))
    assert 37 < strayed.min() < 44 < 56 < strayed.max() < 63
    widths = raised(line, 32, spacing=125, size_jitter=50).sum(axis=0)[10::20]
    assert 7 <= widths.min() < widths.max() <= 17
    one, same, other = (raised(line, image="square", turn_jitter_deg=40, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other)


STROKES = {
    "height": lambda world, *stroke, **how: sculpt(world, "raise", *stroke, **how),
    "material": lambda world, *stroke, **how: paint(world, "material", "rock", *stroke, **how),
    "flammability": lambda world, *stroke, **how: paint(world, "flammability", 0, *stroke, **how),
    "wind": lambda world, *stroke, **how: paint(world, "wind", 9, *stroke, **how),
    "scatter": lambda world, *stroke, **how: scatter(world, {"bush": 1, "oak": 1}, *stroke, per_hectare=900, **how),
    "erase": erase_plants,
}
LIVELY = BrushTip(image="cloud", place_jitter=30, size_jitter=40, turn_jitter_deg=30, follows_stroke=True, seed=4)


@pytest.mark.parametrize(
    ("what", "tip"), [*((what, LIVELY) for what in STROKES), ("height", BrushTip()), ("scatter", BrushTip())]
)
def test_a_stroke_with_a_pen_does_not_depend_on_how_often_it_reports(what, tip):
    world = with_plants(FLAT, 900)
    corners = np.array([(170, 30, 0.1), (40, 60, 1), (150, 170, 0.4)])
    fine = np.concatenate([np.linspace(*corners[:2], 23), np.linspace(*corners[1:], 37)])
    coarse, fine = (STROKES[what](world, places, Brush(size_m=50, tip=tip)) for places in (corners, fine))
    if what in world.island().layers:
        before, *after = (one.island().layers[what].read() for one in (world, coarse, fine))
        np.testing.assert_allclose(*after, atol=1e-3)
        assert (after[0] != before).sum() > 200
    else:
        assert plants_of(coarse).tobytes() == plants_of(fine).tobytes()
        assert abs(len(plants_of(coarse)) - 900) > 15


def test_a_pen_that_touches_down_lightly_leaves_one_imprint_at_its_firmest():
    tap = [(99, 99, pressure) for pressure in (0.02, 0.5, 0.1)]
    found = raised(tap, image="square", edge_fade=0)
    assert (found.max(), np.count_nonzero(found)) == (0.5, 12**2)
    found = raised(tap, image="square", edge_fade=0, pressure_sizes=False, pressure_strengthens=False)
    assert found.sum() == 20**2


@pytest.mark.parametrize(
    ("mask", "allowed"),
    [
        (Mask(lowest_m=20, highest_m=60), (COLUMNS >= 55) & (COLUMNS <= 75)),
        (Mask(most_slope_deg=40, material="forest"), (COLUMNS <= 50) & (ROWS < 30)),
    ],
    ids=["height", "slope and material"],
)
def test_every_brush_keeps_to_its_limits(mask, allowed):
    """Level in the west and 45° in the east, with bumps too small to count."""
    height = 10 + 2.0 * (COLUMNS - 50).clip(0) + 0.01 * (ROWS % 2) * (COLUMNS < 70)
    world = with_plants(world_of((100, 100), height=height, material=np.where(ROWS < 30, FOREST, GRASS)), 900)
    stroke = [(0, 90), (198, 110)], Brush(size_m=300, tip=BrushTip(image="square"))
    edits = [edit(world, *stroke, mask=mask) for edit in STROKES.values()]
    edits += [sculpt(world, how, *stroke, mask=mask) for how in ("smooth", "flatten", "noise", "terrace", "ramp")]
    for edited in edits:
        changed = np.zeros((100, 100), bool)
        for name, layer in edited.island().layers.items():
            changed |= np.atleast_3d(layer.read() != world.island().layers[name].read()).any(axis=2)
        for x, z, *_ in set(plants_of(edited).tolist()) ^ set(plants_of(world).tolist()):
            changed[round(z / 2), round(x / 2)] = True
        assert changed.any()
        assert not (changed & ~allowed).any()


def test_a_ramp_runs_evenly_between_the_ground_at_its_ends_or_between_given_heights():
    cliff = world_of((100, 100), height=np.where(COLUMNS < 50, 10.0, 40.0))
    stroke = [(40, 100), (160, 100)], Brush(size_m=20, falloff=0)
    found = heights(sculpt(cliff, "ramp", *stroke))
    np.testing.assert_allclose(found[46:55, 20:81], np.tile(np.linspace(10, 40, 61), (9, 1)), atol=1e-5)
    assert np.array_equal(found[:45], heights(cliff)[:45])
    assert heights(sculpt(cliff, "ramp", *stroke, heights_m=(5, 1)))[50, [17, 50, 83]].tolist() == [5, 3, 1]


@pytest.mark.parametrize("sharpness", [0, 60, 100])
def test_terraces_level_their_share_of_a_slope_and_leave_the_shore(sharpness):
    slope = world_of((100, 100), height=COLUMNS * 0.4 + ROWS * 0.004 - 4.999)
    found = heights(
        sculpt(slope, "terrace", [(100, 100)], Brush(size_m=400, falloff=0), step_m=10, sharpness=sharpness)
    )
    assert np.isin(found[:, 25:], [10, 20, 30]).mean() == pytest.approx(sharpness / 100, abs=0.01)
    assert np.array_equal(found[:, :25], heights(slope)[:, :25])
    assert (np.diff(found) >= 0).all()


def test_the_scale_of_noise_sets_how_often_it_crosses_the_old_ground():
    def crossings(scale_m):
        bumps = heights(sculpt(FLAT, "noise", [(100, 100)], Brush(size_m=400, falloff=0), scale_m=scale_m))
        return np.count_nonzero(np.diff(bumps > 10))

    assert crossings(20) / crossings(60) == pytest.approx(3, rel=0.3)


def test_an_outline_runs_round_what_the_image_paints(wedge):
    ends = load_tip_image(wedge).outline.reshape(-1, 2)
    np.testing.assert_allclose([ends.min(axis=0), ends.max(axis=0)], [(-1, -1), (0.525, 0.475)], atol=1e-3)
    assert set(np.unique(ends.round(6), axis=0, return_counts=True)[1]) == {2}


def test_the_built_in_tips_differ_and_paint_fully_somewhere():
    images = [load_tip_image(name).level_for(256) for name in BUILT_IN_TIPS]
    assert {(image.min() >= 0, image.max()) for image in images} == {(True, 1)}
    assert len({image.tobytes() for image in images}) == len(images)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda folder: raised([(1, 1)], image="blob"), "not a file, nor one of round, square"),
        (lambda folder: raised([(1, 1)], image=folder / "black.png"), "paint nothing"),
        (lambda folder: raised([(1, 1)], image=folder / "wide.png"), "8,192 pixels"),
        (lambda folder: raised([(1, 1)], image=folder / "text.png"), "damaged"),
        (lambda folder: raised([(1, 1, 50)]), "pressure"),
        (lambda folder: sculpt(FLAT, "ramp", [(1, 1)]), "two different places"),
        (lambda folder: sculpt(FLAT, "ramp", [(1, 1), (9, 9)], heights_m=3), "two numbers"),
        (lambda folder: sculpt(FLAT, "terrace", [(1, 1)], step_m=0), "step_m"),
    ],
)
def test_a_bad_tip_or_shape_says_why(tmp_path, edit, words):
    save_picture(tmp_path / "black.png", np.zeros((4, 4), np.uint8))
    save_picture(tmp_path / "wide.png", np.ones((1, 9000), np.uint8))
    (tmp_path / "text.png").write_text("no picture")
    with pytest.raises(InputError, match=words):
        edit(tmp_path)
