"""The scripts themselves: their types."""

import pytest

from tests.godot.engine import export_project, run_script
from tests.support import world_of


def test_every_declaration_has_a_type(tmp_path):
    project = export_project(world_of((9, 9)), tmp_path)
    strict = "".join(f"gdscript/warnings/{name}=2\n" for name in ("untyped_declaration", "unused_variable"))
    (project / "override.cfg").write_text(f"[debug]\ngdscript/warnings/directory_rules={{}}\n{strict}")
    scripts = [f"res://{path.relative_to(project).as_posix()}" for path in project.rglob("*.gd")]
    assert len(scripts) > 30
    body = "    result.loaded = given.scripts.map(func(path): return load(path).can_instantiate())"
    assert all(run_script(project, body, scripts=scripts, bare=True)["loaded"])
    (project / "addons/pyrelago/untyped.gd").write_text("extends Node\nvar count = 0\n")
    with pytest.raises(AssertionError, match="has no static type"):
        run_script(project, body, scripts=["res://addons/pyrelago/untyped.gd"], bare=True)
