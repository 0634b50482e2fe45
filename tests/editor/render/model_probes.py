"""Pictures and counts that show how imported models are drawn. They need a process of their own, with no display."""

import pickle
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np

from pyrelago.editor.app.session.still import still_scene
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import MEDIUM, RenderTier
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.drawables import PlacementPreview, Tint
from pyrelago.editor.scene.scene import Overlay
from pyrelago.editor.scene.selected import ExpandedItems
from pyrelago.streaming.budget import MemoryType
from pyrelago.world import import_models, open_world
from pyrelago.world.assets.prefab import Piece
from pyrelago.world.core.region import Region
from pyrelago.world.io.images import ImageFile
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.editor.render.model_files import (
    BLUE,
    CLAMP,
    CLEAR,
    GREEN,
    MIRROR,
    NEAREST,
    RED,
    WHITE,
    add_box,
    ball,
    card,
    flat,
    sparse_leaves,
    tree,
)
from tests.mesh_files import GltfBuilder
from tests.support import ROCK, ROOT, one_part_prefab, scenario_at, with_placements, with_plants, world_of

SIZE = (400, 300)
GROUND_M = 10
HOUR = 14
LOW_TIER = MEDIUM._replace(tier=RenderTier.LOW, shadow_m=130)
GALLERY_VIEW = ScenarioView(target=(50, 24.75, 50), distance_m=14, pitch_deg=0, hour=HOUR)
YARD_VIEW = ScenarioView(target=(50, 12, 46), distance_m=24, bearing_deg=180, pitch_deg=60, hour=12)
FIRE_VIEW = ScenarioView(target=(50, 14, 50), distance_m=22, pitch_deg=0, hour=HOUR)
FIRE_TIMES_S = {"before": 0, "during": 50, "after": 900}
BALL_TRIANGLES = 5120, 1280, 320, 80
BALL_DISTANCES_M = 10, 28, 56, 120
TRIANGLE_BUDGET = 30_000
IMAGE_PX = 1024
SMALL_GPU_GB = 0.02
_RING = np.where(abs(np.indices((64, 64)) - 31.5).max(0)[..., None] > 16, RED, CLEAR)
_STRIPES = [[RED, BLUE]]


def _tilted(*normal):
    return card(attributes={"NORMAL": np.tile(normal, (4, 1))})


def _mapped(*normal):
    return card(normalTexture=flat(np.round(127.5 + 127.5 * np.array(normal))))


def gallery_cards():
    shiny = {"baseColorFactor": [1, 0.5, 0.2, 1], "metallicFactor": 1}
    return {
        "quarters": card([[RED, GREEN], [BLUE, WHITE]], sampler=NEAREST),
        "smooth": card(_STRIPES),
        "repeated": card(_STRIPES, repeats=2, sampler=NEAREST),
        "clamped": card(_STRIPES, repeats=2, sampler=NEAREST | {"wrapS": CLAMP}),
        "mirrored": card(_STRIPES, repeats=2, sampler=NEAREST | {"wrapS": MIRROR}),
        "multiplied": card(
            flat((188, 255, 255)),
            pbr={"baseColorFactor": [1, 0.3, 1, 1]},
            attributes={"COLOR_0": np.tile((1, 1, 0.1), (4, 1))},
        ),
        "product": card(pbr={"baseColorFactor": [0.5, 0.3, 0.1, 1]}),
        "white": card(),
        "tilted-down": _tilted(0, -0.6, 0.8),
        "mapped-down": _mapped(0, -0.6, 0.8),
        "tilted-east": _tilted(0.6, 0, 0.8),
        "mapped-east": _mapped(0.6, 0, 0.8),
        "metal": card(pbr=shiny | {"roughnessFactor": 0.4}),
        "mapped-metal": card(pbr=shiny | {"metallicRoughnessTexture": flat((0, 102, 255))}),
        "mapped-paint": card(pbr=shiny | {"metallicRoughnessTexture": flat((0, 102, 0))}),
        "occluded": card(occlusionTexture=flat((0, 255, 255))),
        "lamp": card(flat((0, 0, 0)), emissiveFactor=[0, 1, 0], emissiveTexture=[[WHITE, CLEAR]], sampler=NEAREST),
        "one-sided-back": card(flat(RED)),
        "two-sided-back": card(flat(RED), doubleSided=True),
        "glass": card(pbr={"baseColorFactor": [1, 0, 0, 0.25]}, alphaMode="BLEND"),
        "red": card(flat(RED)),
        **{f"leaves-{count}": card(sparse_leaves(), repeats=count, alphaMode="MASK") for count in (1, 3, 7)},
    }


def gallery_place(index):
    """Return the x and the lift of a card's foot. The cards hang in rows of six, against the sky."""
    row, column = divmod(index, 6)
    return 43.75 + 2.5 * column, 10 + 2.5 * row


def with_plants_at(world, places, prototypes=0):
    plants = np.zeros(len(places), UNPACKED_PLANT)
    plants["x"], plants["z"] = np.transpose(places)
    plants["scale"] = 1
    plants["prototype"] = prototypes
    chunks = {key: Region.from_array(records) for key, records in pack_into_chunks(plants)}
    return world.with_island(world.island().with_plants(Plants(chunks)))


class ModelRig:
    """A renderer, and a folder to write models' files in."""

    def __init__(self, folder):
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        self.folder = folder
        self.renderer = Renderer()
        self.target = RenderTarget(self.renderer.pool)
        self.calls = []
        """The vertex shader, and the number of triangles, of each of the last frame's draws into the picture."""

    def imported(self, world, use, files):
        return import_models(world, use, [file.write(self.folder / f"{name}.glb") for name, file in files.items()])

    def draw(self, scene, quality=LOW_TIER, view=None, size=SIZE):
        painter = self.renderer._painter
        scene = replace(scene, game_view=True, camera=Camera.from_view(view) if view else scene.camera)
        self.renderer.upload(scene)
        with mock.patch.object(painter, "draw", wraps=painter.draw) as draw:
            self.renderer.draw(scene, self.target.framebuffer(size), quality)
        self.calls = [
            (call.args[0], len(call.kwargs.get("span") or range(call.args[2].count)) * call.args[3].count // 3)
            for call in draw.call_args_list
            if len(call.args) > 3 and call.args[3] and "SHADOW" not in call.kwargs.get("defines", ())
        ]
        return self.target.read_rgb().astype(float)

    def triangles(self, shader):
        return sum(count for name, count in self.calls if name == shader)

    def gpu_bytes(self, kind):
        uses = self.renderer.memory_uses()
        return sum(use.nbytes for use in uses if use.kind == kind and use.memory is MemoryType.GPU)


def rock():
    return world_of((50, 50), material=ROCK)


def gallery(rig):
    cards = gallery_cards()
    places = [
        (name, x, 50, {"lift_m": lift_m, "turn_deg": 180 * name.endswith("back")})
        for name, (x, lift_m) in zip(cards, map(gallery_place, range(len(cards))), strict=True)
    ]
    scene = still_scene(
        with_placements(rig.imported(rock(), "prop", cards), *places), scenario_at(view=GALLERY_VIEW), 0
    )
    low = rig.draw(scene)
    low_bytes = rig.gpu_bytes("model textures")
    return {"low": low, "full": rig.draw(scene, MEDIUM), "bytes": (low_bytes, rig.gpu_bytes("model textures"))}


def yard(rig):
    """A red frame, 8 m wide round a hole of 4 m, seen from the side that its noon shadow falls on."""
    world = rig.imported(rock(), "prop", {"frame": card(_RING, alphaMode="MASK", doubleSided=True)})
    scene = still_scene(with_placements(world, ("frame", 50, 50, {"scale": 4})), scenario_at(view=YARD_VIEW), 0)
    frame = ExpandedItems(placements=frozenset(["frame-1"]))
    tint = Tint(scene.arrival, np.ones(1), scene.parts, "chance", 1.0)
    preview = PlacementPreview(scene.island.objects.placements, scene.prefabs)
    return {
        "full": rig.draw(scene, MEDIUM),
        "low": rig.draw(scene),
        "selected": rig.draw(replace(scene, selection=frame)),
        "hidden": rig.draw(replace(scene, hidden=frame)),
        "previewed": rig.draw(replace(scene, hidden=frame, placement_preview=preview)),
        "tinted": rig.draw(replace(scene, registered_overlays=(Overlay("risk", tint=lambda scene: tint),))),
    }


def fire(rig):
    """A green hut at x = 44 and a tree at x = 56, in burning grass."""
    hut = add_box(GltfBuilder(), (-3, 0, -2), (3, 6, 2), flat(GREEN))
    world = rig.imported(rig.imported(world_of((50, 50)), "building", {"hut": hut}), "plant", {"tree": tree()})
    world = with_plants_at(with_placements(world, ("hut", 44, 50)), [(56, 50)])
    scene = still_scene(world, scenario_at({"on": "hut-1"}, (56, 50, 1), view=FIRE_VIEW), 0)
    far = LOW_TIER._replace(mesh_px=1000)
    found = {name: rig.draw(replace(scene, time_s=time_s)) for name, time_s in FIRE_TIMES_S.items()}
    return found | {
        f"{name} as an impostor": rig.draw(replace(scene, time_s=FIRE_TIMES_S[name]), far)
        for name in ("before", "after")
    }


def levels(rig):
    """A ball whose levels are red, green, blue and white, as a prop and as a plant."""
    file = ball(*zip((4, 3, 2, 1), map(flat, (RED, GREEN, BLUE, WHITE)), strict=True), size=4)
    world = rig.imported(rig.imported(rock(), "prop", {"ball": file}), "plant", {"bush": file})
    crowd = [(20 + 4 * x, 20 + 4 * z) for x in range(15) for z in range(12)]
    scene = still_scene(with_placements(world, ("ball", 50, 50)), scenario_at(), 0)
    found = {"colours": [], "bytes": []}
    for distance_m in BALL_DISTANCES_M[::-1]:
        picture = rig.draw(scene, view=ScenarioView(target=(50, 12, 50), distance_m=distance_m, pitch_deg=10))
        found["colours"].insert(0, picture[SIZE[1] // 2, SIZE[0] // 2])
        found["bytes"].insert(0, sum(level.slots.nbytes for level in rig.renderer._island.models.geometry.first_slots))
    view = ScenarioView(target=(48, 12, 64), distance_m=5, pitch_deg=25)
    for shader, crowded in (
        ("objects/model", with_placements(world, *(("ball", *place) for place in crowd))),
        ("vegetation/model_plant", with_plants_at(world, crowd)),
    ):
        scene = still_scene(crowded, scenario_at(view=view), 0)
        found[shader] = []
        for budget in (10**9, TRIANGLE_BUDGET):
            picture = rig.draw(scene, LOW_TIER._replace(model_triangles=budget))
            found[shader].append((rig.triangles(shader), picture[SIZE[1] // 2, SIZE[0] // 2]))
    return found


def kit(rig):
    """Thirty props and a tree on one atlas."""
    atlas = np.random.default_rng(0).integers(0, 255, (64, 64, 3))
    files = {f"piece-{index}": add_box(GltfBuilder(), (0, 0, 0), (1, 1 + index / 9, 1), atlas) for index in range(30)}
    world = rig.imported(rig.imported(rock(), "prop", files), "plant", {"stump": files["piece-29"]})
    world = with_plants_at(world, [(30 + 2 * x, 10 + 2 * z) for x in range(20) for z in range(20)])
    view = ScenarioView(target=(50, 10, 55), distance_m=30, pitch_deg=20)
    found = {}
    for count in (1, 300):
        places = ((f"piece-{index % 30}", 50 + index % 20, 55 + index // 20) for index in range(count))
        scene = still_scene(with_placements(world, *places), scenario_at(view=view), 0)
        with mock.patch.object(ImageFile, "decode", autospec=True, side_effect=ImageFile.decode) as decode:
            rig.draw(scene, size=(200, 150))
        found[count] = rig.renderer.draws, decode.call_count, rig.gpu_bytes("model textures"), dict(rig.calls)
    return found


def streaming(rig):
    """Two large images, with a frame's budget, and then with too little video memory."""
    from pyrelago.editor.render.gl.metering import count_gl_objects
    from pyrelago.editor.render.gl.textures import GpuTexture

    files = {
        name: card(np.full((IMAGE_PX, IMAGE_PX, 3), texel[:3], np.uint8)) for name, texel in (("a", RED), ("b", BLUE))
    }
    world = with_placements(rig.imported(rock(), "prop", files), ("a", 50, 50), ("b", 53, 50))
    view = ScenarioView(target=(50, 11, 50), distance_m=5, pitch_deg=0)
    scene = still_scene(world, scenario_at(view=view), 0)
    rig.draw(scene)  # so that the count includes the shaders
    rig.renderer.release()
    objects_before = count_gl_objects()
    with mock.patch.object(GpuTexture, "write", autospec=True, side_effect=GpuTexture.write) as write:
        writes = [0]
        while not rig.renderer.upload(scene, 1e-4):
            writes.append(write.call_count)
            assert len(writes) < 10_000
            time.sleep(0.003)
    bands = [call for call in write.call_args_list if call.args[0].shape == (IMAGE_PX, IMAGE_PX)]
    found = {
        "frames with bands": np.count_nonzero(np.diff(writes)),
        "levels": [call.kwargs["level"] for call in bands if call.args[0] is bands[0].args[0]],
        "largest band": max(call.args[1].nbytes for call in bands),
        "bytes": [],
        "colours": [],
    }
    for gpu_gb in (8, SMALL_GPU_GB):
        picture = rig.draw(replace(scene, surroundings=scene.surroundings._replace(gpu_gb=gpu_gb)))
        found["bytes"].append(rig.gpu_bytes("model textures"))
        found["colours"].append(picture[SIZE[1] // 2, SIZE[0] // 2])
    rig.renderer.release()
    return found | {"left": (rig.gpu_bytes("model textures"), count_gl_objects() - objects_before)}


def eviction(rig):
    """Three levels of 100 slots, which some frames use, in a buffer with room for two."""
    from OpenGL import GL

    from pyrelago.editor.render.gl.resources import GpuPool
    from pyrelago.editor.render.models.geometry import GeometryBuffer
    from pyrelago.streaming.models.packing import CORNER, SLOT_BYTES, PackedLevel
    from pyrelago.streaming.textures.stream import UploadBudget

    pool = GpuPool()
    geometry = GeometryBuffer(pool)
    geometry.set_allowance(250)
    made = [PackedLevel(np.full((100, SLOT_BYTES), value, np.uint8).view(CORNER), ()) for value in range(3)]
    found = []
    for used in ([0], [0, 1], [0, 1, 2], [0, 1, 2], [1, 2], [1, 2], [1, 2]):
        geometry.begin_frame(UploadBudget(np.inf))
        geometry.use(made[index] for index in used)
        geometry.request(made[index] for index in used)
        geometry.upload(UploadBudget(np.inf))
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, geometry._buffer.handle)
        held = GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, geometry._buffer.nbytes).reshape(-1, SLOT_BYTES)
        firsts = geometry.first_slots
        found.append(
            (
                len(held),
                geometry.is_busy,
                {made.index(level): {*held[at : at + 100].flat} for level, at in firsts.items()},
            )
        )
    pool.delete()
    return found


def plain_world():
    """The fir of format 2 at x = 44, the spike of format 5 at 50, a built-in copy of it at 52, and an oak at 58."""
    fir, reed = (open_world(ROOT / f"tests/data/format-{number}") for number in (2, 5))
    twin = one_part_prefab("twin", (0.2, 2, 0.2), pieces=[Piece(size=(0.2, 2, 0.2), colour="#5aba5a")])
    world = replace(rock(), prefabs=reed.prefabs, prototypes=(*fir.prototypes, with_plants(rock(), 1).prototypes[0]))
    world = with_placements(world, ("spike", 50, 50, {"scale": 4}), ("twin", 52, 50, {"scale": 4}), prefabs=[twin])
    return with_plants_at(world, [(44, 50), (58, 50)], prototypes=(0, 1))


def plain(rig):
    scene = still_scene(plain_world(), scenario_at(view=FIRE_VIEW), 0)
    bare = rig.draw(replace(scene, plants=False))
    picture = rig.draw(scene)
    store = rig.renderer._island.models
    return picture, bare, rig.calls, len(store.geometry.first_slots) + rig.gpu_bytes("model textures")


def main(folder, *names):
    probes = gallery, yard, fire, levels, kit, streaming, eviction, plain
    with gl_context():
        rig = ModelRig(Path(folder))
        found = {probe.__name__: probe(rig) for probe in probes if probe.__name__ in names or not names}
    Path(folder, "found").write_bytes(pickle.dumps(found))
