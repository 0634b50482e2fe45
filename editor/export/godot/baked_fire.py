"""Writing a scenario's solved fire, as the add-on's data/burn.gd reads it. It is solved only if it may differ."""

from typing import Any

import numpy as np

from pyrelago.editor.export.common.fire_reach import FireReach, stamp_without_ground
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.godot.encoding import Vector2i, resource_bytes
from pyrelago.editor.export.godot.land.terrain import REGION_MARGIN, keys_with_margin
from pyrelago.editor.export.steps import StepFacts
from pyrelago.fire.presentation.sources.objects import effect_records
from pyrelago.fire.presentation.sources.records import EXPLOSION
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.solver_inputs import SolverInputs
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.solver import Solver
from pyrelago.fire.solver.wind.flow_map import FlowMap

_UNBURNT_S = 1e9
_OBJECT_STATE_FIELDS = "caught_s", "vented_s", "spent_s", "out_s", "fell_s", "room"


def write_baked_fire(job: ExportJob, stem: str, conditions: FireConditions, flow: FlowMap) -> None:
    """Write a fire's objects to `stem.res`, and each region's arrival times to a file in the folder `stem`."""
    inputs = SolverInputs.from_conditions(conditions, flow, job.progress)

    def write() -> StepFacts:
        solver = Solver(conditions, job.progress, inputs, revisable=False)
        solver.settle(progress=job.progress)
        burn = solver.result()
        map_files = {}
        for key in keys_with_margin(burn.layer):
            times_s = burn.layer.read(burn.layer.grid.region_rect(key).grown(REGION_MARGIN))
            name = f"region_{key[0]}_{key[1]}.res"
            job.staging.write(f"{stem}/{name}", resource_bytes({"map": np.minimum(times_s, np.float32(_UNBURNT_S))}))
            map_files[Vector2i(*key[::-1])] = name
        job.staging.write(f"{stem}.res", resource_bytes(_objects_data(burn, conditions) | {"map_files": map_files}))
        reach = FireReach.of(burn, conditions)
        stamps = {"regions": reach.regions_stamp(conditions), "values": reach.values_stamp(conditions)}
        return {"reach": reach.to_text(), **stamps}

    def confirm(facts: StepFacts) -> StepFacts | None:
        try:
            reach = FireReach.from_text(facts["reach"])
            regions = reach.regions_stamp(conditions)
            is_same = regions == facts["regions"] or reach.values_stamp(conditions) == facts["values"]
        except (KeyError, ValueError):  # the record has been edited
            return None
        return facts | {"regions": regions} if is_same else None

    job.steps.run(stem, stamp_without_ground(inputs), write, confirm)


def _objects_data(burn: Burn, conditions: FireConditions) -> dict[str, Any]:
    events = burn.events
    states = events.burn_states
    burnt_or_fallen = np.flatnonzero((states["caught_s"] < np.inf) | np.isfinite(states["fell_s"]))
    effects = effect_records(events, events.parts.ground_heights_m(conditions.island), conditions.settings)
    blasts = effects[effects["kind"] == EXPLOSION][["time_s", "x", "y", "z", "radius_m"]]
    return {
        "objects": burnt_or_fallen.astype(np.int32),
        **{name: states[name][burnt_or_fallen].astype(float) for name in _OBJECT_STATE_FIELDS},
        "blasts": np.array(blasts.tolist(), float),
    }
