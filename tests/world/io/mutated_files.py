"""A script that imports truncated and mutated copies of every kind of file, which may raise only `InputError`.

It is a process of its own, so that a crash or a hang in a decoder is seen, and so that its memory can be capped.
"""

import faulthandler
import random
import re
import resource
import sys
from functools import partial
from pathlib import Path

import numpy as np
import rasterio.shutil
from rasterio import Affine

from pyrelago.world import (
    InputError,
    Pathway,
    extract_layer,
    extract_palette,
    extract_placements,
    heightmap_world,
    import_layer,
    import_model,
    import_palette,
    import_placements,
    lay_path,
    open_world,
    save_world,
)
from tests.compressed_meshes import draco_ball, meshopt_ball
from tests.fbx_files import FbxBuilder
from tests.mesh_files import GltfBuilder, png, write_shed
from tests.ramp_files import CODES, RAMP, ramp_world, write_map, write_tiles
from tests.support import rough_world, scenario_at, with_placements, with_plants, write_raster

ODD_VALUES = [b"-1", b"0", b"1e308", b"99999999999", b"NaN", b"null", b'""', b"[]", b"0.5"]


def mutations(data, count, rng):
    numbers = list(re.finditer(rb"-?\d+(\.\d+)?", data))
    for index in range(count):
        if index % 3 == 0:
            yield data[: rng.randrange(len(data))]
        elif index % 3 == 1 and numbers:
            number = rng.choice(numbers)
            yield data[: number.start()] + rng.choice(ODD_VALUES) + data[number.end() :]
        else:
            changed = bytearray(data)
            for _ in range(rng.choice((1, 2, 8))):
                changed[rng.randrange(min(len(data), rng.choice((64, 400, len(data)))))] = rng.randrange(256)
            yield bytes(changed)


def good_inputs(folder):
    """Yield each valid file, with a function that reads it."""
    world = lay_path(
        with_placements(with_plants(rough_world(0, (24, 24)), 30), ("fence", 9, 9)),
        Pathway(name="a", points=[(1, 1), (30, 40)]),
    )
    for suffix in (".png", ".tif", ".exr", ".asc", ".npy", ".r16", ".r32"):
        extract_layer(world, "height", path := folder / f"height{suffix}")
        yield path, partial(heightmap_world, path, material="rock", range_m=(0, 50))
    geographic = {
        "transform": Affine(1e-4, 0, 7, 0, -1e-4, 46),
        "crs": "EPSG:4326",
        "nodata": -1,
        "compress": "lzw",
        "tiled": True,
    }
    yield (
        (path := write_raster(folder / "map.tif", np.ones((30, 30), np.int16), **geographic)),
        partial(heightmap_world, path, width_m=60),
    )
    for driver, name in (("HFA", "a.img"), ("EHdr", "a.bil"), ("XYZ", "a.xyz"), ("BT", "a.bt"), ("netCDF", "a.nc")):
        rasterio.shutil.copy(write_map(folder / "small.tif", RAMP[:9, :9]), path := folder / name, driver=driver)
        yield path, partial(heightmap_world, path, material="rock", width_m=60)
    tiles = write_tiles(folder / "tiles", CODES, (16, 32))
    yield tiles / "land_x1_y0.png", partial(heightmap_world, tiles, material="rock")
    yield (
        (path := write_map(folder / "part.tif", np.eye(9, dtype="f4"))),
        partial(import_layer, ramp_world(folder), "flammability", path),
    )
    for layer in ("material", "flammability", "wind"):
        extract_layer(world, layer, path := folder / f"{layer}.png")
        yield path, partial(import_layer, world, layer, path)
    texels = np.random.default_rng(0).integers(256, size=(2, 2, 4))
    (folder / "a.png").write_bytes(png(texels))
    (folder / "a.mtl").write_text("newmtl a\nKd 0.5 0.2 0.1\nnewmtl b\nmap_Kd a.png\n")
    (folder / "a.obj").write_text(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 1\nvt 0 1\nusemtl a\nf 1 2 3 4\nusemtl b\nf 1/1 2/1 -1/1\n"
    )
    for name in ("a.obj", "a.mtl", "a.png"):
        yield folder / name, partial(import_model, world, "prop", folder / "a.obj")
    fbx = FbxBuilder()
    fbx.texture(fbx.material(fbx.mesh("card")), "DiffuseColor", "a.png", png(texels))
    for name, binary in (("binary.fbx", True), ("ascii.fbx", False)):
        (folder / name).write_bytes(fbx.to_bytes(binary))
        yield folder / name, partial(import_model, world, "prop", folder / name)
    for path in (
        draco_ball().write(folder / "draco.glb"),
        meshopt_ball().write(folder / "meshopt.glb"),
        write_shed(folder / "a.glb"),
        write_shed(folder / "a.gltf"),
        GltfBuilder().card(texels, alphaMode="MASK").write(folder / "b.gltf"),
    ):
        yield path, partial(import_model, world, "plant" if path.stem == "b" else "building", path)
    for extract, read in ((extract_palette, import_palette), (extract_placements, import_placements)):
        extract(world, path := folder / f"{read.__name__}.csv")
        yield path, partial(read, world, path)
    save_world(world.with_scenario(scenario_at((1, 1))), folder / "world")
    for path in (
        folder / "world/world.json",
        folder / "world/islands/island/island.json",
        folder / "world/scenarios/test.json",
        *(min(group.iterdir()) for group in sorted(folder.glob("world/islands/island/*/"))),
    ):
        yield path, lambda: open_world(folder / "world").find_damaged_files()


def main(folder, count):
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
    refused = 0
    for path, read in good_inputs(folder):
        read()
        good = path.read_bytes()
        for data in mutations(good, count, random.Random(path.name)):
            path.write_bytes(data)
            faulthandler.dump_traceback_later(30, exit=True)
            try:
                read()
            except InputError as error:
                assert folder.name in str(error), error  # noqa: PT017
                refused += 1
        path.write_bytes(good)
    print("refused", refused)


if __name__ == "__main__":
    faulthandler.enable()
    main(Path(sys.argv[1]), int(sys.argv[2]))
