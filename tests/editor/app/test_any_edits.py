"""Every kind of edit, mixed with undo, redo, travel, saves, autosaves and reopening, in a real session."""

import shutil
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from pyrelago import world as api
from pyrelago.editor.app.session.autosave.recovery import state_folder
from pyrelago.editor.app.session.session import Session
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.model.document import Document
from tests.mesh_files import write_shed, write_spike
from tests.support import files_in, rough_world, scenario_at, with_island_copy, with_plants, world_contents

BRUSH = api.Brush(size_m=150)
MASK = api.Mask(most_slope_deg=25)


def edits(world, island, files, chance):
    """By name, each as a function that returns the new world."""
    here = {"island": island.name}
    on = chance.uniform(0, 1, (3, 2)) * island.grid.extent_m
    places = on + island.grid.origin
    number = int(chance.integers(3))
    material = world.palette[chance.integers(len(world.palette))]
    old = island.objects.placements[:1]

    def table(text):
        (files / "a.csv").write_text(text)
        return files / "a.csv"

    def array():
        np.save(files / "a.npy", chance.uniform(0, 1, (5, 5)))
        return files / "a.npy"

    return {
        "material": lambda: api.paint(world, "material", material.name, places, BRUSH, mask=MASK, **here),
        "flammability": lambda: api.paint(world, "flammability", number / 2, places, BRUSH, **here),
        "wind": lambda: api.paint(world, "wind", 9, places, BRUSH, **here),
        "sculpt": lambda: api.sculpt(
            world, chance.choice(["raise", "lower", "smooth", "flatten", "noise"]), places, BRUSH, **here
        ),
        "bucket": lambda: api.fill(world, "material", material.name, places[0], **here),
        "layer": lambda: api.import_layer(world, "flammability", array(), **here),
        "scatter": lambda: api.scatter(world, {"oak": 1, "sage": 1}, places, BRUSH, per_hectare=9, **here),
        "erase": lambda: api.erase_plants(world, places, BRUSH, **here),
        "rules": lambda: api.fill_plants(
            world, [api.Growth(species="bush", per_hectare=5, material=material.name)], **here
        ),
        "path": lambda: api.lay_path(
            world, api.Pathway(name=f"p{number}", points=on.tolist(), material=material.name), **here
        ),
        "no path": lambda: api.remove_path(world, next(iter(island.paths.by_name), ""), **here),
        "object": lambda: api.place_objects(
            world, [api.Placement(name=f"o{number}", prefab="hay", east_m=on[0, 0])], **here
        ),
        "settle": lambda: api.settle_object(world, old[0].name if old else "", **here),
        "placements": lambda: api.import_placements(
            world, table(f"type;east;south\n{('shed', 'spike', 'fence')[number]};5;9"), **here
        ),
        "palette": lambda: api.import_palette(world, table(f"name;spread\nmoss-{number};0,1")),
        "rename material": lambda: world.with_material(material.replace(name=f"m{number}"), material.name),
        "no material": lambda: world.without_material(number + 1, 0),
        "plant": lambda: api.import_model(world, "plant", write_spike(files / "spike.glb"), height_m=number + 2),
        "building": lambda: api.import_model(world, "building", write_shed(files / "shed.glb"), height_m=number + 2),
        "species": lambda: api.edit_species(world, "oak", height_m=number + 2),
        "no species": lambda: api.remove_species(world, ("oak", "bush", "spike")[number]),
        "prefab": lambda: api.edit_prefab(world, "hay", fuel_s=number + 5),
        "no prefab": lambda: api.remove_prefab(world, ("shed", "hay", "fence")[number]),
        "island": lambda: api.add_island(world, api.flat_world(200, spacing_m=8, material="sand")),
        "move island": lambda: api.move_island(world, island.name, tuple(chance.integers(-9, 9, 2) * 700.0)),
        "rename island": lambda: api.rename_island(world, island.name, f"isle {number}"),
        "no island": lambda: api.remove_island(world, island.name),
        "scenario": lambda: world.with_scenario(scenario_at((*places[0], 0), name=f"s{number}", dryness=0.01)),
        "no scenario": lambda: world.without_scenario(f"s{number}"),
        "zone": lambda: api.put_zone(world, api.Zone(name=f"z{number}", points=on.tolist()), **here),
        "no zone": lambda: api.remove_zone(world, next((zone.name for zone in island.zones), ""), **here),
        "rule and crowd": lambda: world.with_scenario(
            scenario_at(name=f"s{number}", rules=[api.Survives(place="z0")], crowds=[api.Crowd(route=places.tolist())])
        ),
        "settings": lambda: replace(
            world, budgets=world.budgets.replace(gpu_gb=number + 1), fire=world.fire.replace(fall_s=number + 1)
        ),
    }


def first_world():
    world = with_island_copy(with_plants(rough_world(0, (70, 66), 8), 200), "twin", (2000, 0))
    for island in world.islands:
        world = api.lay_path(world, api.Pathway(name="old", points=[(0, 0), (500, 400)]), island=island.name)
        world = api.put_zone(world, api.Zone(name="yard", points=[(0, 0), (90, 0), (0, 90)]), island=island.name)
    return world


KINDS = list(edits(world := first_world(), world.islands[0], None, np.random.default_rng(0)))


class Editing(RuleBasedStateMachine):
    """`line` has the contents of each world in the history, as they were when it was made."""

    changed_by = set()  # noqa: RUF012

    def __init__(self):
        super().__init__()
        self.files = Path(tempfile.mkdtemp())
        self.workers = WorkerPool()
        self.folder = self.files / "world"
        self.turns = count()
        api.save_world(first_world(), self.folder)
        self.session = Session(self.workers, Document(api.open_world(self.folder), self.folder))
        self.start_afresh()

    def start_afresh(self):
        self.line = [world_contents(self.session.world)]
        self.at = 0
        self.first_bytes = files_in(self.folder)
        self.saved = self.line[0]

    def teardown(self):
        try:
            self.go_to(0)
            self.save()
            assert files_in(self.folder) == self.first_bytes
            self.workers.finish()
            assert not self.session.scenery.errors
        finally:
            self.workers.close()
            self.session.autosave.close()
            shutil.rmtree(self.files)

    @rule(seed=st.integers(0, 2**16))
    def edit(self, seed):
        chance = np.random.default_rng([seed, next(self.turns)])
        document = self.session.document
        for kind in chance.choice(KINDS, 8, replace=False).tolist():
            try:
                document.edit(kind, edits(document.world, self.session.island, self.files, chance)[kind]())
            except api.InputError as error:
                assert "missing" not in str(error)  # noqa: PT017
            if len(document.history.done) > self.at:
                self.changed_by.add(kind)
                self.line[self.at + 1 :] = [world_contents(document.world)]
                self.at = self.at + 1
            self.workers.deliver()

    @precondition(lambda self: len(self.line) > 1)
    @rule(way=st.sampled_from([-1, 1]))
    def undo_or_redo(self, way):
        (self.session.document.redo if way > 0 else self.session.document.undo)()
        self.at = min(max(self.at + way, 0), len(self.line) - 1)
        assert world_contents(self.session.world) == self.line[self.at]

    @precondition(lambda self: len(self.line) > 1)
    @rule(share=st.floats(0, 1))
    def go_to(self, share):
        self.at = round(share * (len(self.line) - 1))
        self.session.document.go_to(self.at)
        assert world_contents(self.session.world) == self.line[self.at]

    @rule(number=st.integers(0, 5))
    def travel(self, number):
        self.session.travel_to(self.session.world.islands[number % len(self.session.world.islands)])
        self.workers.finish()
        assert self.session.ready

    @precondition(lambda self: self.session.document.modified)
    @rule()
    def save(self):
        api.save_world(self.session.world, self.folder)
        self.session.document.mark_saved(self.session.world, self.folder)
        self.saved = self.line[self.at]
        assert world_contents(api.open_world(self.folder)) == self.saved

    @precondition(lambda self: self.session.document.modified)
    @rule()
    def autosave(self):
        self.session.autosave.check()
        self.workers.finish()
        (manifest,) = state_folder("recovery").glob("*/world.json")
        assert world_contents(api.open_world(manifest)) == self.line[self.at]

    @precondition(lambda self: len(self.line) > 8)
    @rule()
    def reopen(self):
        self.session.open(Document(api.open_world(self.folder), self.folder))
        assert world_contents(self.session.world) == self.saved
        self.start_afresh()


def test_undoing_all_gives_back_the_first_bytes_and_reopening_gives_what_was_saved():
    run_state_machine_as_test(Editing, settings=settings(max_examples=8, stateful_step_count=30))
    assert Editing.changed_by == set(KINDS)
