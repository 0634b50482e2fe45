"""Imported props, buildings and plants, judged by what is read back from the GPU and by what is sent to it."""

import pickle

import numpy as np
import pytest

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scenery.daylight import daylight
from pyrelago.streaming.budget import GB
from pyrelago.streaming.models.packing import SLOT_BYTES
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.core.arrays import polygon_contains
from tests.commands import run_main_of
from tests.editor.render import model_probes
from tests.editor.render.model_files import sparse_leaves
from tests.editor.render.model_probes import FIRE_VIEW, GALLERY_VIEW, GROUND_M, SIZE, YARD_VIEW

CARDS = list(model_probes.gallery_cards())
TIERS = pytest.mark.parametrize("tier", ["low", "full"])
RGB = "red", "green", "blue"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    run_main_of("tests.editor.render.model_probes", folder)
    return pickle.loads((folder / "found").read_bytes())


def colour_name(colour):
    """Return the primary that a colour clearly is, or else whether it is white, black or something other."""
    low, middle, high = np.sort(colour)
    if high > 1.8 * middle + 30:
        return RGB[np.argmax(colour)]
    return "white" if low > 200 else "black" if high < 60 else "other"


def at(picture, view, *point):
    column, row = map(int, Camera.from_view(view).pixel(point, SIZE))
    return picture[row, column]


def within(picture, view, first, second):
    """Return the pixels of the rectangle between two points, one to a row."""
    (left, top), (right, bottom) = np.sort(Camera.from_view(view).pixels(np.array([first, second], float), SIZE), 0)
    return picture[round(top) : round(bottom), round(left) : round(right)].reshape(-1, 3)


def on_card(found, tier, name, across=0.5, down=0.5):
    x, lift_m = model_probes.gallery_place(CARDS.index(name))
    return at(found["gallery"][tier], GALLERY_VIEW, x - 1 + 2 * across, GROUND_M + lift_m + 2 - 2 * down, 50)


def whole_card(found, tier, name):
    x, lift_m = model_probes.gallery_place(CARDS.index(name))
    y = GROUND_M + lift_m
    return within(found["gallery"][tier], GALLERY_VIEW, (x - 0.97, y + 0.03, 50), (x + 0.97, y + 1.97, 50))


@TIERS
def test_a_texture_is_the_right_way_up_and_wraps_and_filters_as_its_sampler_says(found, tier):
    corners = [on_card(found, tier, "quarters", across, down) for down in (0.45, 0.55) for across in (0.45, 0.55)]
    assert list(map(colour_name, corners)) == ["red", "green", "blue", "white"]
    assert min(on_card(found, tier, "smooth")[::2]) > 120
    for name, stripes in {"repeated": "rbrb", "clamped": "rbbb", "mirrored": "rbbr"}.items():
        assert "".join(colour_name(on_card(found, tier, name, eighth / 8))[0] for eighth in (1, 3, 5, 7)) == stripes


@TIERS
def test_the_texture_the_factor_and_the_vertex_colours_multiply_in_linear_light(found, tier):
    assert on_card(found, tier, "multiplied") == pytest.approx(on_card(found, tier, "product"), abs=3)


@TIERS
def test_emission_follows_its_texture_and_only_a_double_sided_surface_has_a_back(found, tier):
    assert [colour_name(on_card(found, tier, "lamp", across)) for across in (0.25, 0.75)] == ["green", "black"]
    assert on_card(found, tier, "one-sided-back")[2] > 200
    assert on_card(found, tier, "two-sided-back") == pytest.approx(on_card(found, tier, "red"), abs=3)


@pytest.mark.parametrize("way", ["down", "east"])
def test_a_normal_map_lights_a_surface_as_the_same_normals_at_its_corners_do(found, way):
    tilted, mapped, level = (on_card(found, "full", name) for name in (f"tilted-{way}", f"mapped-{way}", "white"))
    assert mapped == pytest.approx(tilted, abs=3)
    assert (level - tilted).min() > 20
    assert on_card(found, "low", f"tilted-{way}") == pytest.approx(tilted, abs=6)


def test_metalness_roughness_and_occlusion_come_from_their_channels_and_the_low_tier_loads_none(found):
    metal, mapped, paint = (on_card(found, "full", name) for name in ("metal", "mapped-metal", "mapped-paint"))
    assert mapped == pytest.approx(metal, abs=12)
    assert abs(paint - mapped).max() > 15
    assert on_card(found, "full", "occluded")[2] < on_card(found, "full", "white")[2] - 15
    low_bytes, full_bytes = found["gallery"]["bytes"]
    assert full_bytes - low_bytes == 5 * 4 * (16 + 4 + 1)


@TIERS
def test_glass_covers_its_share_and_leaves_keep_theirs_in_the_distance_with_no_dark_fringe(found, tier):
    red = on_card(found, tier, "red")
    leaves = (sparse_leaves()[..., 3] > 0).mean()
    for name, share in {"glass": 0.25, "leaves-1": leaves, "leaves-3": leaves, "leaves-7": leaves}.items():
        pixels = whole_card(found, tier, name)
        solid = pixels[pixels[:, 2] < 100]
        assert len(solid) / len(pixels) == pytest.approx(share, rel=0.25), name
        assert abs(solid - red).max() < 6, name


@TIERS
def test_a_cut_outs_shadow_has_its_hole(found, tier):
    east, up, south = daylight(YARD_VIEW.hour).toward_light
    shadowed, bare = (found["yard"][name] for name in (tier, "hidden"))

    def light_behind(x, height_m):
        point = x - height_m * east / up, GROUND_M, 50 - height_m * south / up
        return at(shadowed, YARD_VIEW, *point)[0] / at(bare, YARD_VIEW, *point)[0]

    assert light_behind(50, 4) > 0.93
    assert max(light_behind(*place) for place in ((47, 4), (53, 4), (50, 7))) < 0.8


def test_a_cut_out_is_outlined_round_its_hole_and_can_be_hidden_previewed_and_tinted(found):
    yard = found["yard"]
    row = int(Camera.from_view(YARD_VIEW).pixel((50, GROUND_M + 4, 50), SIZE)[1])
    is_outline = abs(yard["selected"][row] - (131, 217, 255)).max(1) < 45
    edges = Camera.from_view(YARD_VIEW).pixels(np.array([(x, GROUND_M + 4, 50) for x in (54, 52, 48, 46)]), SIZE)
    assert np.flatnonzero(np.diff(is_outline.astype(int)) > 0) + 2 == pytest.approx(edges[:, 0], abs=3)

    solid, hole = ({name: at(yard[name], YARD_VIEW, x, GROUND_M + 4, 50) for name in yard} for x in (47, 50))
    assert (colour_name(solid["low"]), colour_name(solid["hidden"])) == ("red", "other")
    assert solid["previewed"] == pytest.approx(0.7 * solid["low"] + 0.3 * 255 * np.array([0.35, 0.8, 1]), abs=3)
    assert hole["previewed"] == pytest.approx(hole["hidden"], abs=1)
    assert solid["tinted"] / solid["tinted"][0] == pytest.approx(np.array([0x93, 0x10, 0x3F]) / 0x93, abs=0.03)


def test_a_textured_building_chars_and_glows_in_patches_and_falls(found):
    walls = {
        name: within(picture, FIRE_VIEW, (41.2, 11, 52), (46.8, 15.8, 52)) for name, picture in found["fire"].items()
    }
    assert set(map(colour_name, walls["before"])) == {"green"}
    red, green, blue = walls["during"].T
    for patches in (green > 2 * red, (red > 200) & (red > green) & (green > blue), np.maximum(red, green) < 110):
        assert 0.03 < patches.mean() < 0.7
    assert within(found["fire"]["after"], FIRE_VIEW, (41.2, 14.5, 52), (46.8, 15.8, 52))[:, 2].min() > 180


@pytest.mark.parametrize("form", ["", " as an impostor"])
def test_a_textured_trees_crown_burns_away_and_its_trunk_stays_black(found, form):
    before, after = (found["fire"][when + form] for when in ("before", "after"))
    crown, trunk_in_crown, trunk = ((x, GROUND_M + height_m, 50) for x, height_m in ((57.3, 6), (56, 6), (56, 2)))
    assert [colour_name(at(before, FIRE_VIEW, *point)) for point in (crown, trunk_in_crown, trunk)] == [
        "red",
        "red",
        "blue",
    ]
    assert [colour_name(at(after, FIRE_VIEW, *point)) for point in (trunk_in_crown, trunk)] == ["black"] * 2
    assert at(after, FIRE_VIEW, *crown)[2] > 200
    assert at(before, FIRE_VIEW, *crown) == pytest.approx(at(found["fire"]["before"], FIRE_VIEW, *crown), abs=12)


def test_each_of_the_artists_levels_is_drawn_at_its_distance_and_is_not_uploaded_before(found):
    assert list(map(colour_name, found["levels"]["colours"])) == ["red", "green", "blue", "white"]
    box_slots = 13
    slots = np.cumsum([count + 1 for count in model_probes.BALL_TRIANGLES[::-1]])[::-1] + box_slots
    assert found["levels"]["bytes"] == (slots * SLOT_BYTES).tolist()


@pytest.mark.parametrize("shader", ["objects/model", "vegetation/model_plant"])
def test_a_crowd_of_heavy_models_keeps_to_the_triangle_budget_and_the_nearest_is_whole(found, shader):
    (wanted, _), (drawn, nearest) = found["levels"][shader]
    budget = model_probes.TRIANGLE_BUDGET
    assert 0.8 * budget < drawn < 1.25 * budget < 0.6 * wanted
    assert colour_name(nearest) == "red"


def test_a_kit_on_one_atlas_takes_the_draws_the_decoding_and_the_memory_of_one_model(found):
    (*one, _), (*many, triangles) = found["kit"].values()
    assert one == many
    assert many[1:] == [1, 4 * sum(4**level for level in range(7))]
    assert triangles["objects/model"] > 12 * 250


def test_textures_come_in_bands_coarse_first_fit_the_budget_and_leave_with_the_island(found):
    streaming = found["streaming"]
    level_0_bytes = 4 * model_probes.IMAGE_PX**2
    assert streaming["levels"] == sorted(streaming["levels"], reverse=True)
    assert streaming["largest band"] == level_0_bytes / 16
    assert streaming["frames with bands"] > 4
    assert streaming["bytes"] == pytest.approx([2 * level_0_bytes * 4 / 3, 2 * level_0_bytes / 3], rel=1e-4)
    assert streaming["bytes"][1] < 0.3 * model_probes.SMALL_GPU_GB * GB < streaming["bytes"][0]
    assert list(map(colour_name, streaming["colours"])) == ["red", "red"]
    assert streaming["left"] == (0, 0)


def test_a_full_geometry_buffer_evicts_only_what_is_out_of_use_and_does_not_keep_trying(found):
    sizes, busy, held = zip(*found["eviction"], strict=True)
    assert max(sizes) == 250
    assert all(values == {level} for levels in held for level, values in levels.items())
    assert (set(held[3]), busy[3]) == ({0, 1}, False)
    assert (set(held[-1]), busy[-1]) == ({1, 2}, False)


def test_built_in_shapes_and_models_of_earlier_formats_keep_their_shaders_their_triangles_and_their_look(found):
    picture, bare, calls, source_memory = found["plain"]
    fir, oak = (read_prototype_lods(prototype)[0] for prototype in model_probes.plain_world().prototypes)
    in_meshlets = sum(-(-len(mesh.corners) // 24) * 24 for mesh in (fir, oak))
    drawn = [call for call in calls if call[0] not in ("terrain/terrain", "vegetation/plant_shadow")]
    assert drawn == [("objects/piece", 12)] * 3 + [
        ("vegetation/plant", in_meshlets)
    ]  # the twin, and the spike's two levels
    assert source_memory == 0

    spike, twin = (within(picture, FIRE_VIEW, (x - 0.3, 11, 50.4), (x + 0.3, 17, 50.4)).mean(0) for x in (50, 52))
    assert spike == pytest.approx(twin, abs=6)
    triangles = Camera.from_view(FIRE_VIEW).pixels(np.add(fir.corners, (44, GROUND_M, 50)).reshape(-1, 3), SIZE)
    above_horizon = np.indices((SIZE[0] // 2, SIZE[1] // 2 - 2)) + 0.5
    expected = np.any(
        [polygon_contains(triangle, *above_horizon).T for triangle in triangles.reshape(-1, 3, 2)], axis=0
    )
    is_fir = (abs(picture - bare).max(2) > 10)[: expected.shape[0], : expected.shape[1]]
    assert (is_fir & expected).sum() > 0.95 * (is_fir | expected).sum()
    seen = picture[: len(is_fir), : is_fir.shape[1]][is_fir].mean(0)
    painted = fir.colours[fir.leafy].mean((0, 1)) ** (1 / 2.2)
    assert seen / seen.sum() == pytest.approx(painted / painted.sum(), abs=0.03)
