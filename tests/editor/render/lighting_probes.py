"""Pictures and values that show how things are lit. They need a context with no display, in a process of their own."""

import pickle
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np

from pyrelago import resources
from pyrelago.editor.app.session.still import still_scene, with_fire_frames
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import HIGH, LOW, RenderTier
from pyrelago.world import open_world
from pyrelago.world.assets.prefab import Piece
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.render.gpu_probes import read_floats
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, with_plants, world_of

SIZE = (400, 300)
HOUR = 12
YARD_VIEW = ScenarioView(target=(100, 10, 97), distance_m=22, bearing_deg=180, pitch_deg=55, hour=HOUR)
WALL_M = (6, 8, 0.4)
SAMPLES = 256
ROUGHNESSES = (0.2, 0.5)

_HEADER = '#include "common/shading.glsl"\nin vec2 v_uv;\nout vec4 o_colour;\n'
_SHADERS = {
    "colours": """
        void main() {
            vec3 x = vec3(v_uv.x);
            o_colour = vec4(to_linear(x).r, to_srgb(x).r, tone_map(to_linear(x)).r, to_display(from_display(x)).r);
        }""",
    "highlight": """
        uniform float u_roughnesses[2];
        void main() {
            vec3 view = vec3(sin(1.5 * v_uv.x), cos(1.5 * v_uv.x), 0.0), up = vec3(0.0, 1.0, 0.0);
            vec3 light = vec3(-0.6, 0.8, 0.0);
            for (int i = 0; i < 2; i++) o_colour[i] = highlight(up, view, light, u_roughnesses[i], vec3(1.0)).r;
        }""",
    "firelit": """
        void main() {
            vec3 position = 4.0 * vec3(cos(6.2832 * v_uv.x), 0.0, sin(6.2832 * v_uv.x));
            ShadingPoint point = shading_point(position, vec3(0.0, 1.0, 0.0), vec3(0.1));
            float matte = shade(point).r;
            point.roughness = 0.3;
            o_colour = vec4(matte, shade(point).r, 0.0, 0.0);
        }""",
    "layers": """
        uniform sampler2DArray u_layers;
        uniform int u_layer;
        uniform vec2 u_places[4];
        void main() {
            for (int i = 0; i < 4; i++) o_colour[i] = textureLod(u_layers, vec3(u_places[i], u_layer), 0.0).r;
        }""",
}


def shader_values():
    """Run small fragment shaders over a row of texels, and return what they write."""
    from pyrelago.editor.render.gl.painter import DrawMode, Painter
    from pyrelago.editor.render.gl.programs import matrix
    from pyrelago.editor.render.gl.resources import GpuPool
    from pyrelago.editor.render.gl.targets import RenderTarget
    from pyrelago.editor.render.gl.textures import mip_level_count

    pool = GpuPool()
    painter = Painter(pool)
    target = RenderTarget(pool, format="rgba32f")
    read_text = resources.read_text
    sources = {f"shaders/{name}.frag": _HEADER + text for name, text in _SHADERS.items()}

    def run(shader, *defines, **uniforms):
        painter.set_target(target.framebuffer((SAMPLES, 1)), DrawMode.COPY)
        with mock.patch.object(resources, "read_text", lambda path: sources.get(path) or read_text(path)):
            painter.draw_quad(shader, {"u_frame": (-1, -1, 1, 1), **uniforms}, defines)
        painter.submit()
        return read_floats(target)[0]

    layers = pool.texture(
        "layers",
        (4, 4),
        "srgb8_alpha8",
        levels=mip_level_count((4, 4)),
        layers=2,
        interpolation="nearest",
        wrapping=("repeat", "clamp_to_edge"),
    )
    layers.write(np.full((2, 2, 4), 188, np.uint8), level=1, layer=1)
    for top in (0, 2):
        band = np.repeat(np.array([[0, 0, 255, 255]] * 2, np.uint8)[..., None], 4, 2)
        layers.write(band[:, ::-1] if top else band, top, layer=1)
        layers.write(np.full((2, 4, 4), 255, np.uint8), top, layer=0)
    places = matrix((0.1, 0.1), (0.1, 0.9), (1.1, 0.1), (0.1, 1.1))
    by_base_level = {}
    for level in (1, 0):
        layers.set_base_level(level)
        by_base_level[level] = run("layers", u_layers=layers, u_layer=1, u_places=places)[0]
    night = {
        **dict.fromkeys(("u_sunlight", "u_skylight", "u_zenith", "u_horizon", "u_sunglow"), (0, 0, 0)),
        "u_sun": (0, 1, 0),
        "u_sun_axes": matrix(*np.eye(3)),
        "u_projection": matrix(*np.zeros((4, 4))),
        "u_moment": matrix((0, 2, 0, 0), *np.zeros((3, 4))),
        "u_shadow_window": (0, 0, 1, 0),
        "u_shadow_cascades": pool.texture("shadows", (1, 1), "depth24", layers=1),
        "u_cascades": matrix((0, 0, 0, 1)),
        "u_cascade_count": 0,
        "u_firelight": pool.texture_from("fire", np.linspace(0, 1, 9).repeat(4).reshape(1, 9, 4), "rgba32f"),
        "u_firelight_window": (-16, -16, 1 / 32, 1),
    }
    found = {
        "firelit": {"full": run("firelit", **night), "low": run("firelit", "LOW_TIER", **night)},
        "colours": {"full": run("colours"), "low": run("colours", "LOW_TIER")},
        "highlight": run("highlight", u_roughnesses=matrix(ROUGHNESSES)),
        "layers": by_base_level,
        "layer_bytes": layers.nbytes,
    }
    pool.delete()
    return found


def yard():
    """A wall with a low slab in its noon shadow, a slab in the sun, and a slab under an oak."""
    wall, slab = (
        one_part_prefab(name, size, pieces=[Piece(size=size, colour="#b0b0b0")], flammability=0)
        for name, size in (("wall", WALL_M), ("slab", (2, 0.5, 2)))
    )
    world = with_plants(world_of((100, 100), material=ROCK), 1, species=["oak"], within=(91, 102, 91.1, 102.1))
    places = ("wall", 100, 100), ("slab", 101.5, 97), ("slab", 107, 97), ("slab", 91, 97)
    return still_scene(with_placements(world, *places, prefabs=[wall, slab]), scenario_at(view=YARD_VIEW), 0)


def yard_pictures(renderer, target):
    scene = yard()
    renderer.upload(scene)

    def draw(shown, tier=RenderTier.FULL):
        renderer.draw(shown, target.framebuffer(SIZE), HIGH._replace(scale=1, shadow_px=1024, tier=tier))
        return {"picture": target.read_rgb().astype(float), "draws": renderer.draws}

    found = {
        "low": draw(scene, RenderTier.LOW),
        "full": draw(scene),
        "again": draw(replace(scene, clock_s=0.1)),
        "later": draw(replace(scene, hour=HOUR + 0.01)),
    }
    with mock.patch("pyrelago.editor.render.cascades._AHEAD_SHARE", 0.2):
        return found | {"shifted": draw(scene)}


def town_draws(renderer, target, folder):
    """The draws that GL gets in a frame of the burning town's street in which every shadow is redrawn."""
    from pyrelago.editor.render.gl.metering import meter_driver

    world = open_world(folder)
    town = world.scenario("town")
    first = still_scene(world, town.replace(view=town.view.replace(distance_m=20, pitch_deg=5)), 110)
    first, second = with_fire_frames(world, [first, replace(first, time_s=110.1, clock_s=0.1, hour=16)])
    renderer.upload(first)
    found = {}
    for quality in (LOW, HIGH):
        screen = target.framebuffer((64, 36))
        with mock.patch("pyrelago.editor.render.fire.fluid_pass._WARMING_FRAMES", 0):
            renderer.draw(first, screen, quality)
        with meter_driver() as meter:
            renderer.draw(second, screen, quality)
        found[quality.tier] = meter.draws, renderer.fire.fluid_pass.awake, renderer.fire.sprite_count
    return found


def main(demo_folder, out):
    with gl_context():
        from OpenGL import GL

        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        found = {
            "core": GL.glGetIntegerv(GL.GL_CONTEXT_PROFILE_MASK) == GL.GL_CONTEXT_CORE_PROFILE_BIT,
            "forward": bool(GL.glGetIntegerv(GL.GL_CONTEXT_FLAGS) & GL.GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT),
            **shader_values(),
        }
        renderer = Renderer()
        target = RenderTarget(renderer.pool)
        found |= {"yard": yard_pictures(renderer, target), "town": town_draws(renderer, target, demo_folder)}
    Path(out).write_bytes(pickle.dumps(found))
