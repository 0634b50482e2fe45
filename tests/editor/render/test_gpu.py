"""The fluid and the spread pass, judged by what is read back from the GPU."""

import json

import numpy as np
import pytest

from tests.commands import run_main_of


@pytest.fixture(scope="module")
def found():
    return json.loads(run_main_of("tests.editor.render.gpu_probes").stdout)


@pytest.mark.parametrize("preset", ["low", "high"])
def test_projection_cuts_the_divergence_by_90_percent(found, preset):
    before, after = found["divergence"][preset]
    assert 0 < after < 0.1 * before


@pytest.mark.parametrize(("bearing", "way"), [("90", (1, 0)), ("0", (0, -1))])
def test_smoke_and_embers_go_downwind_of_the_flames(found, bearing, way):
    smoke, reaction, (x, _, z) = (found["smoke"][bearing][name] for name in ("smoke", "reaction", "embers"))
    for place in (smoke, (x, z)):
        moved_m = np.subtract(place, reaction)
        assert moved_m @ way > 0.95 * np.linalg.norm(moved_m) > 3
    assert reaction == pytest.approx((100, 100), abs=3)


def test_the_domain_shifts_by_whole_texels_and_leaves_the_fields_in_place(found):
    texels, most, error = (found["shift"][name] for name in ("texels", "most", "error"))
    assert texels == pytest.approx(np.round(texels), abs=1e-6)
    assert min(map(abs, texels)) > 5
    assert error < 0.01 * most


def test_after_a_jump_in_time_or_place_the_fluid_is_that_moments_within_a_few_frames(found):
    assert max(found["jump"]["frames"]) <= 4
    burnt_out, alight, elsewhere, back = found["jump"]["reactions"]
    assert max(burnt_out, elsewhere) < 0.01 < 0.5 < min(alight, back)


def test_the_collider_has_the_fires_shape(found):
    assert found["jump"]["outside"] < 0.1 < 0.45 < found["jump"]["inside"]


@pytest.mark.parametrize(
    "case", ["calm", "wind", "gale", "path", "rough", "standard", "turning", "water", "village", "wall", "reach"]
)
def test_spread_on_the_gpu_is_within_3_percent_of_the_solver_and_is_what_the_front_scan_reads(found, case):
    spread = found["spread"][case]
    assert spread["error"] < 0.03
    assert spread["seeded"] < (0.4 if case == "reach" else 0.2) * spread["cells"]
    assert spread["scanned"]


def test_spread_on_the_gpu_stops_at_a_straight_or_diagonal_firebreak_one_cell_wide(found):
    assert found["firebreaks"] == [[1, 0], [1, 0]]


def test_a_steady_frame_allocates_nothing_and_the_meter_would_see_it(found):
    steady, resized = found["allocations"]
    assert steady == 0 < resized
