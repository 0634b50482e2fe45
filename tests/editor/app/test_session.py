"""The live fire, the playhead and the camera, with no window."""

import math
import threading

import numpy as np
import pytest

from pyrelago.editor.app.session.fire.playhead import Playhead
from pyrelago.editor.app.session.fire.preview import FirePreview
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.camera import Camera
from pyrelago.fire import burn
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import Wind, open_world, save_world
from pyrelago.world.model.document import Document
from tests.support import rough_world, scenario_at, world_of


@pytest.fixture
def session(workers):
    return Session(workers, Document(rough_world(5).with_scenario(scenario_at((80, 40), wind=(6, 120)))))


def shows_a_fresh_solve(session):
    session.workers.finish()
    return session.preview.fire.burn.arrival.tobytes() == burn(session.world, session.scenario).arrival.tobytes()


def test_after_a_flurry_of_edits_the_preview_is_the_last_ones_and_the_playhead_stays(session):
    session.workers.finish()
    session.playhead.seek(200)
    for bearing in range(0, 360, 30):
        session.selection.edit_scenario("Wind", wind=Wind(speed_m_s=9, bearing_deg=bearing))
        session.workers.deliver()
    assert shows_a_fresh_solve(session)
    session.document.undo()
    assert shows_a_fresh_solve(session)
    assert session.playhead.time_s == 200


def test_a_solve_that_meets_a_damaged_file_does_not_take_the_next_request_with_it(tmp_path):
    save_world(rough_world(4), tmp_path)
    world = rough_world(5).with_scenario(scenario_at((80, 40)))
    next(tmp_path.glob("*/island/material/*")).write_bytes(b"oops")
    replied = threading.Event()
    workers = WorkerPool(replied.set)
    preview = FirePreview(workers, lambda: 0)
    preview.request(FireConditions.from_world(world, world.scenarios[0], open_world(tmp_path).island()))
    assert replied.wait(120)
    preview.request(FireConditions.from_world(world, world.scenarios[0], world.island()))
    workers.finish()
    workers.close()
    assert np.array_equal(preview.fire.burn.arrival, burn(world, world.scenarios[0]).arrival)


def test_the_early_part_of_a_fire_is_shown_before_the_rest(session):
    horizons = []
    session.preview.changed.connect(
        lambda: session.preview.fire and horizons.append(session.preview.fire.burn.solved_to_s)
    )
    session.workers.finish()
    assert horizons[0] < 60
    assert horizons[-1] == math.inf


def test_an_edit_that_cannot_change_the_fire_starts_no_solve(session):
    session.workers.finish()
    session.selection.edit_material("Recolour", colour="#123456")
    session.selection.edit_scenario("Rename", name="other")
    assert not session.preview.solving


def test_a_late_result_for_the_last_world_is_dropped(session):
    session.open(Document(world_of((30, 30))))
    session.workers.finish()
    assert session.preview.fire.burn.arrival.shape == (30, 30)
    assert session.preview.fire.burn.burned_cells == 0


def test_playing_stops_when_the_fire_is_out_and_starts_again_from_zero():
    playhead = Playhead()
    playhead.set_end(2000)
    playhead.toggle()
    playhead.tick(2)
    assert (playhead.time_s, playhead.span_s) == (2 * playhead.speed, 1200)
    playhead.tick(1000)
    assert (playhead.time_s, playhead.playing, playhead.span_s) == (2000, False, 2700)
    playhead.toggle()
    assert (playhead.time_s, playhead.playing) == (0, True)


CAMERA = Camera((100, 300, 900), bearing_deg=20, pitch_deg=30, distance_m=700)
SIZE = (800, 600)


def test_looking_north_east_is_on_the_right_and_the_projection_agrees_with_the_rays():
    north = Camera((0, 0, 0), 0, 0, 10)
    assert north.pixel((1, 1, -10), SIZE) == pytest.approx((400 + 72.43, 300 - 72.43), abs=0.01)
    x, y, _, w = np.transpose(CAMERA.projection(4 / 3, 1)) @ [*(500 * CAMERA.ray((600, 150), SIZE)), 1]
    assert (x / w, y / w) == pytest.approx((0.5, 0.5))


def test_orbit_and_zoom_keep_their_point_under_the_mouse():
    point = CAMERA.eye + 500 * CAMERA.ray((600, 150), SIZE)
    for moved, distance_m in ((CAMERA.orbited(point, 70, 25), 500), (CAMERA.zoomed(point, 0.5), 250)):
        assert moved.pixel(point, SIZE) == pytest.approx((600, 150))
        assert np.linalg.norm(point - moved.eye) == pytest.approx(distance_m)
