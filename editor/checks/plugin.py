"""The hook that registers the built-in checks."""

from collections.abc import Iterator

from pyrelago.editor.checks.agreement import check_instances, check_overlaps, check_seams
from pyrelago.editor.checks.assets import (
    check_budget,
    check_files,
    check_meshes,
    check_scenes,
    check_stamps,
    check_textures,
)
from pyrelago.editor.checks.check import Check
from pyrelago.editor.checks.ignitions import check_ignitions
from pyrelago.editor.checks.objects import check_objects
from pyrelago.editor.checks.results import CheckKind
from pyrelago.editor.checks.rules import check_rules
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_checks() -> Iterator[Check]:
    """Yield the built-in checks. Files come before what is read from them, so a damaged one is reported once."""
    yield Check(CheckKind.MESH, for_world=check_meshes)
    yield Check(CheckKind.TEXTURE, for_world=check_textures)
    yield Check(CheckKind.SCENE, for_world=check_scenes)
    yield Check(CheckKind.FILE, for_world=check_stamps, for_island=check_files)
    yield Check(CheckKind.BUDGET, for_island=check_budget)
    yield Check(
        "objects", for_island=check_objects, kinds=(CheckKind.FLOATING, CheckKind.BURIED, CheckKind.UNSUPPORTED)
    )
    yield Check(CheckKind.OVERLAP, for_world=check_overlaps)
    yield Check(CheckKind.SEAM, for_island=check_seams)
    yield Check(CheckKind.INSTANCE, for_island=check_instances)
    yield Check(CheckKind.IGNITION, for_scenario=check_ignitions)
    yield Check(CheckKind.RULE, for_scenario=check_rules)
