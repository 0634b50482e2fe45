"""Every kind of edit, mixed with undo, redo, travel, saves, autosaves and reopening, in a real session."""

import re
import shutil
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from pyrelago import world as api
from pyrelago.editor.app.session.autosave.recovery import state_folder
from pyrelago.editor.app.session.session import Session
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.edits.objects.aligning import AlignedEdge, align_items
from pyrelago.world.edits.objects.grounding import drop_items, tilt_items
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.removal import remove_items
from pyrelago.world.edits.objects.reuse.clipping import copy_items
from pyrelago.world.edits.objects.reuse.duplicating import duplicate_items
from pyrelago.world.edits.objects.reuse.pasting import PasteTarget, paste_clipping
from pyrelago.world.edits.objects.transform import Transform, transform_items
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

    def some(names, most=1):
        return chance.permutation(sorted(names)).tolist()[:most] or [""]

    loose = [one.name for one in island.objects.placements if not one.line]
    things = [*loose, *(one.name for one in (*island.markers, *island.lines)), *island.groups]

    def items():
        return ItemSet.named(island, some(things, 3))

    def on_one(edit, names, *arguments):
        return lambda: edit(world, *some(names), *arguments, **here)

    assemblies = [one.name for one in world.assemblies]
    tilt = Transform(tilt_deg=9, tilt_toward_deg=70 * number, stretch=(1, 1.5, 0.8))
    beside = PasteTarget(island.id, scenario_at(), (-20, 15))
    properties = {"team": number, "locked": True, "note": 'a "b"\n=1'}
    object_edits = {
        "move": lambda: api.move_objects(world, some(things, 3), east_m=9, turn_deg=40, scale=1.1, **here),
        "tilt": lambda: transform_items(world, items(), tilt),
        "drop": lambda: drop_items(transform_items(world, chosen := items(), Transform(up_m=3, south_m=4)), chosen),
        "to slope": lambda: tilt_items(world, items()),
        "align": lambda: align_items(world, items(), list(AlignedEdge)[number]),
        "duplicate": lambda: duplicate_items(world, items(), scenario_at()).world,
        "paste": lambda: paste_clipping(world, copy_items(world, items()), world.prefabs, beside).world,
        "remove": lambda: remove_items(world, items()),
        "replace": lambda: api.replace_prefab(world, "hay", "crates", **here),
        "rename object": on_one(api.rename_object, loose, f"renamed {number}"),
        "group": lambda: api.group_objects(world, some(things, 2), ("a", "a/b", "c")[number], **here),
        "rename group": on_one(api.rename_group, island.groups, f"g{number}"),
        "ungroup": on_one(api.ungroup, island.groups),
        "assembly": on_one(api.save_assembly, island.groups, f"kit {number}"),
        "instance": on_one(api.place_assembly, assemblies, 260, 240 + 20 * number),
        "unlink": on_one(api.unlink_instance, island.instances),
        "no assembly": lambda: api.remove_assembly(world, *some(assemblies)),
        "marker": lambda: api.put_marker(world, api.Marker(f"m{number}", "spawn", *on[0], 4, properties), **here),
        "no marker": on_one(api.remove_marker, [one.name for one in island.markers]),
        "line": lambda: api.put_line(
            world, api.ObjectLine(name=f"l{number}", prefab="fence", points=(on[0] / 2 + on / 9).tolist()), **here
        ),
        "no line": on_one(api.remove_line, [one.name for one in island.lines]),
    }
    return object_edits | {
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
        here = {"island": island.name}
        bales = [api.Placement(name=f"bale {n}", prefab="hay", east_m=250 + 5 * n, south_m=250 + n) for n in range(4)]
        world = api.put_marker(api.place_objects(world, bales, **here), api.Marker("gate", "door", 240, 260), **here)
        world = api.put_line(
            world, api.ObjectLine(name="rails", prefab="fence", points=[(200, 200), (220, 210)]), **here
        )
        world = api.group_objects(world, ["bale 0", "gate"], "stack", **here)
        world = api.save_assembly(world, "stack", f"stack of {island.name}", **here)
        world = api.group_objects(world, ["bale 1", "rails"], "pen", **here)
    return world


KINDS = list(edits(world := first_world(), world.islands[0], None, np.random.default_rng(0)))


def versioned_files(folder):
    """Return the bytes that git would keep, but for the order of things, which a save without one has forgotten."""
    files = {path: data for path, data in files_in(folder).items() if not path.startswith("cache/")}
    return {path: re.sub(rb',\n  "order": \S+', b"", data) for path, data in files.items()}


class Editing(RuleBasedStateMachine):
    """`line` has the contents of each world in the history, as they were when it was made.

    Only recording one reuses the chunks that are `known`. Each comparison with it reads them all again.
    """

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
        self.known = {}
        self.line = [world_contents(self.session.world, self.known)]
        self.at = 0
        self.first_bytes = versioned_files(self.folder)
        self.saved = self.line[0]

    def teardown(self):
        try:
            self.go_to(0)
            self.save()
            assert versioned_files(self.folder) == self.first_bytes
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
        for kind in chance.choice(KINDS, 12, replace=False).tolist():
            try:
                document.edit(kind, edits(document.world, self.session.island, self.files, chance)[kind]())
            except api.InputError as error:
                assert "missing" not in str(error)  # noqa: PT017
            if len(document.history.done) > self.at:
                self.changed_by.add(kind)
                self.line[self.at + 1 :] = [world_contents(document.world, self.known)]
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
    run_state_machine_as_test(
        Editing, settings=settings(max_examples=8, stateful_step_count=30, phases=[Phase.generate])
    )
    assert Editing.changed_by == set(KINDS)
