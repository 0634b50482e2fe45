"""Having Godot turn a scene's meshes into a binary glTF file."""

import tempfile
import time
from pathlib import Path

from pyrelago import resources
from pyrelago.world.core.errors import InputError, Warn, explain_os_errors
from pyrelago.world.core.limits import MAX_SCENE_CONVERSION_S
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.godot.program import run_godot
from pyrelago.world.io.godot.scene_copy import NOT_IMPORTED, NotImportedError, copy_scene

_POLL_S = 0.05
_SCRIPT = "scene_to_gltf.gd"
_CAUSES = {3: "Godot cannot load it", 4: "its root is not a Node3D", 5: "Godot cannot write it as glTF"}
"""By the script's exit status."""
_NO_MESHES = 6


def scene_to_glb(godot: Path, project: Path, scene: str, warn: Warn, progress: Progress) -> bytes | None:
    """Return the visible meshes of a scene, given its path within a project, or None if it has none."""
    file = project / scene
    stage = f"Reading {file.name} in Godot"
    with explain_os_errors("convert", file), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        copy = folder / "project"
        copy.mkdir()
        for name in copy_scene(project, scene, copy, lambda: progress(stage, 0)):
            if name.startswith(".godot/"):
                raise NotImportedError(f"{file} {NOT_IMPORTED}")
            warn(f"{file} uses res://{name}, which is missing.")
        (copy / "project.godot").write_text("config_version=5\n", encoding="utf-8")
        (folder / _SCRIPT).write_text(resources.read_text(f"godot_tools/{_SCRIPT}"), encoding="utf-8")
        command: list[Path | str] = [godot, "--headless", "--path", copy, "--log-file", folder / "log"]
        command += ["-s", folder / _SCRIPT]
        status = _run(command, {"PYRELAGO_SCENE": f"res://{scene}"}, folder, file, lambda _, at: progress(stage, at))
        if status == _NO_MESHES:
            return None
        if status or not (copy / "scene.glb").is_file():
            cause = _CAUSES.get(status, f"Godot stopped with status {status}")
            raise InputError(f"{file} cannot be used: {cause}. It must be a 3D scene that opens in Godot 4.6 or later.")
        return (copy / "scene.glb").read_bytes()


def _run(command: list[Path | str], variables: dict[str, str], folder: Path, file: Path, progress: Progress) -> int:
    """Return a command's exit status. It is ended past the time limit, or when `progress` raises."""
    start_s = time.monotonic()

    def poll() -> None:
        if (share := (time.monotonic() - start_s) / MAX_SCENE_CONVERSION_S) >= 1:
            raise InputError(f"Godot did not finish reading {file} in {MAX_SCENE_CONVERSION_S:g} s. Split the scene.")
        progress("", share)

    return run_godot(command, variables | dict.fromkeys(("XDG_DATA_HOME", "APPDATA"), str(folder)), poll, _POLL_S)
