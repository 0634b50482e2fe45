"""Standard fuels by command and in the window, and the timeline of a fire that lasts for days."""

import json

import numpy as np
import pytest
import rasterio

from pyrelago.editor.app.session.fire.playhead import Playhead
from pyrelago.editor.scene.colour_ramps import arrival_legend
from pyrelago.editor.scene.formatting import DAY_S, clock_text
from pyrelago.fire import burn
from pyrelago.fire.analysis.area import AreaCounter
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world import Ignition, Material, Scenario, flat_world, open_world, save_world, standard_material
from tests.commands import pyrelago
from tests.ramp_files import RAMP, ramp_world, write_map

STRIPES = np.broadcast_to(np.repeat(np.int16([102, 99, 186]), (30, 4, 31)), RAMP.shape)


def test_two_commands_make_a_level_that_burns_up_to_its_unburnable_ground(tmp_path):
    folder = tmp_path / "world"
    fuel = write_map(tmp_path / "fuel.tif", STRIPES)
    pyrelago("new", folder, "--heightmap", write_map(tmp_path / "ground.tif"))
    assert "five percentages" in pyrelago("import", folder, "fuel", fuel, "--moisture", "6,8", status=2).stderr
    assert not open_world(folder).scenarios
    assert "New materials: 3" in pyrelago("import", folder, "fuel", fuel, "--moisture", "4,5,6,60,90").stdout
    assert open_world(folder).palette[-1].standard_fuel.moisture.live_woody_percent == 90
    assert json.loads(pyrelago("burn", folder, "--json").stdout)["burned_cells"] in (33 * 30, 33 * 31)


def test_the_landfire_sample_has_its_models_where_its_file_has_them(samples, tmp_path):
    files = samples / "landfire"
    folder = tmp_path / "world"
    pyrelago("new", folder, "--heightmap", files / "LC20_Elev_220.tif", "--crop", "6000,6000,3000,3000", "--spacing", 6)
    pyrelago("import", folder, "fuel", files / "LC22_F40_230.tif")
    world = open_world(folder)
    with rasterio.open(files / "LC22_F40_230.tif") as file:
        expected = file.read(1)[200:301, 200:301]
    materials = world.island().material.read()[::5, ::5]
    codes = np.array([one.standard_fuel.code if one.standard_fuel else 0 for one in world.palette])
    assert (codes[materials] == np.where(expected == 32767, 99, expected)).all()


def test_a_dropped_fuel_map_is_previewed_imported_edited_and_undone(start_editor, tmp_path):
    save_world(ramp_world(tmp_path), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    before = designer.session.world
    designer.drop(tmp_path / "ground.tif")
    designer.answer("uel models")
    dialog = designer.previewed()
    assert "has fractions" in dialog.feedback.text()
    dialog.source.file.edit.setText(str(write_map(tmp_path / "fuel.tif", STRIPES)))
    dialog.moisture.boxes["dead_1h_percent"].setValue(4)
    legend = designer.previewed().legend
    rows = [legend.topLevelItem(number) for number in range(legend.topLevelItemCount())]
    assert [(row.text(1), row.text(2)) for row in rows] == [("186", "47.7%"), ("102", "46.2%"), ("99", "6.2%")]
    designer.answer("Import")
    designer.wait()
    assert designer.session.world.palette[-1].standard_fuel.moisture.dead_1h_percent == 4
    assert designer.session.preview.fire.burn.burned_cells in (33 * 30, 33 * 31)

    end_s = designer.session.playhead.end_s
    designer.panel("scenario").weather.boxes["pace"].setValue(10)
    designer.wait()
    assert designer.session.playhead.end_s < end_s / 5
    designer.press("Ctrl+Z", "Ctrl+Z")
    assert designer.session.world == before


def test_the_palette_adds_a_standard_model_and_edits_its_moisture(start_editor, tmp_path):
    save_world(flat_world(64), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.command("Add a standard fuel")
    designer.answer("Add")
    panel = designer.panel("palette")
    assert designer.session.world.palette[-1] == standard_material(1)
    assert panel.form.boxes["spread_m_s"].isHidden()
    assert f"{60 * standard_material(1).spread_m_s:.3g} m/min" in panel.fuel.derived.text()

    panel.fuel.moisture.boxes["dead_1h_percent"].setValue(20)
    assert panel.fuel.derived.text() == "Too damp to burn."
    panel.fuel.model.setCurrentIndex(panel.fuel.model.findData(186))
    panel.fuel.model.activated.emit(0)
    litter = designer.session.world.palette[-1]
    assert litter == standard_material(186, litter.standard_fuel.moisture)
    assert litter.standard_fuel.moisture.dead_1h_percent == 20

    panel.fuel.model.setCurrentIndex(0)
    panel.fuel.model.activated.emit(0)
    assert designer.session.world.palette[-1].standard_fuel is None
    assert not panel.form.boxes["spread_m_s"].isHidden()


def test_the_timeline_opens_on_more_of_a_fire_of_days_and_plays_it_faster():
    playhead = Playhead()
    playhead.set_end(30 * DAY_S)
    assert (playhead.span_s, playhead.speed) == (12 * 3600, 500)
    playhead.set_end(float("inf"))  # an edit is being solved
    assert (playhead.span_s, playhead.speed) == (12 * 3600, 500)
    playhead.set_end(3000)
    assert (playhead.span_s, playhead.speed) == (1200, 20)
    playhead.set_speed(5)
    playhead.set_end(30 * DAY_S)
    playhead.to_end()
    assert (playhead.span_s, playhead.speed) == (30 * DAY_S, 5)


def test_times_of_days_are_written_in_days():
    assert [*map(clock_text, (DAY_S - 1, DAY_S, 2 * DAY_S + 6 * 3600 + 90))] == ["23:59:59", "1d", "2d 06:01:30"]
    legend = arrival_legend(10 * DAY_S)
    assert (legend.title, legend.labels) == ("Arrival (a line every 12:00:00)", ("0:00", "5d", "10d or later"))


def test_the_areas_of_a_fire_of_days_are_counted_in_longer_steps():
    world = flat_world(1200, spacing_m=8).with_material(Material(name="dry-grass", spread_m_s=0.004))
    scenario = Scenario(name="slow", ignitions=[Ignition(x=0, z=0)])
    result = burn(world, scenario)
    area = AreaCounter().count(result, FireConditions.from_world(world, scenario, world.island()))
    assert area.end_s == pytest.approx(result.arrival.max() + 10, abs=4)
    assert len(area.reached_m2) <= 2**17 + 1 < area.end_s
    for time_s in (DAY_S, 3 * DAY_S, area.end_s):
        assert sum(area.at(time_s)) == 64 * np.count_nonzero(result.arrival <= time_s)
    caught = np.count_nonzero(abs(result.arrival - DAY_S) < 10_000)
    assert area.mean_burning_m2(np.array([DAY_S]), 20_000) == pytest.approx(64 * caught * 10 / 20_000, rel=0.05)
