"""Editing, undo and the history's budget."""

import numpy as np
import pytest

from pyrelago.world import InputError
from pyrelago.world.model.document import Document
from tests.support import FOREST, GRASS, ROCK, scenario_at, world_of

REGION_BYTES = 256 * 256 * 4


def damped(world, value):
    island = world.island()
    return world.with_island(island.with_layer(island.flammability.write(np.full((1, 1), value))))


@pytest.fixture
def document(tmp_path):
    return Document(world_of((600, 600)), tmp_path)


def test_modified_follows_undo_and_redo(document):
    first = document.world
    document.edit("Damp", damped(first, 0.5))
    assert (document.modified, document.undo_label) == (True, "Damp")
    document.undo()
    assert (document.world, document.modified, document.redo_label) == (first, False, "Damp")
    document.redo()
    assert document.modified


def test_an_edit_made_during_a_save_stays_unsaved(document, tmp_path):
    being_saved = document.world
    document.edit("Damp", damped(being_saved, 0.5))
    document.mark_saved(being_saved, tmp_path)
    assert document.modified


def test_a_new_edit_drops_the_redo_steps_and_a_null_edit_is_no_step(document):
    document.edit("One", damped(document.world, 0.5))
    document.undo()
    document.edit("Nothing", damped(document.world, 1))
    assert document.redo_label == "One"
    document.edit("Two", damped(document.world, 0.2))
    assert (document.redo_label, [step.label for step in document.history.done]) == ("", ["Two"])


def test_a_draft_is_one_step_or_none(document):
    first = document.world
    draft = document.begin("Stroke")
    for value in (0.1, 0.2, 0.3):
        draft.update(damped(first, value))
    draft.commit()
    second = document.world
    draft = document.begin("Stroke")
    draft.update(damped(second, 0.9))
    document.undo()  # in mid-stroke, this cancels the stroke
    draft.update(damped(second, 0.8))
    draft.commit()
    assert document.world is second
    document.undo()
    assert (document.world, document.undo_label) == (first, "")


def test_edits_of_one_group_merge_until_it_is_closed(document):
    for speed in (1, 2, 3, 4):
        document.edit("Wind", document.world.with_scenario(scenario_at(wind=(speed, 0))), group="dial")
        if speed == 2:
            document.history.close_group()
    document.undo()
    assert document.world.scenarios[0].wind.speed_m_s == 2
    document.undo()
    assert document.world.scenarios == ()


def test_past_its_budget_the_history_forgets_the_oldest_steps(document):
    document.history.budget_bytes = int(3.5 * REGION_BYTES)
    for step in range(10):
        document.edit(str(step), damped(document.world, step / 10))
    assert [step.label for step in document.history.done] == ["7", "8", "9"]
    document.history.budget_bytes = 1
    document.edit("Huge", damped(document.world, 1))
    assert [step.label for step in document.history.done] == ["Huge"]


def test_removing_a_material_hands_its_ground_on_and_keeps_the_rest():
    world = world_of((2, 3), material=[GRASS, FOREST, ROCK]).without_material(FOREST, heir=ROCK)
    assert [world.palette[index].name for index in world.island().material.read()[0]] == ["dry-grass", "rock", "rock"]


def test_a_bad_value_or_a_taken_name_is_refused_by_name(document):
    grass = document.world.palette[GRASS]
    with pytest.raises(InputError, match=r"spread_m_s.*greater than or equal to 0"):
        grass.replace(spread_m_s=-1)
    with pytest.raises(InputError, match="Two materials are called 'rock'"):
        document.world.with_material(grass.replace(name="rock"), replacing="dry-grass")
