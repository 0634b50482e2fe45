"""What workers make of imported models: which are loaded, their cut-outs' mipmaps, and their impostors."""

import numpy as np
import pytest

from pyrelago.streaming.cache import CacheStats
from pyrelago.streaming.models.cut_outs import cut_out_chain
from pyrelago.streaming.models.images import with_settled_alpha
from pyrelago.streaming.models.packing import pack_piece
from pyrelago.streaming.models.prefab_stream import PrefabStream
from pyrelago.streaming.vegetation import LoadedPrototype
from pyrelago.world import Placement, flat_world, import_model, import_models, remove_objects
from pyrelago.world.core.arrays import sample_bilinear
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.materials import AlphaMode, SurfaceMaterial, Texture
from tests.editor.render.model_files import CLEAR, GREEN, RED, card, flat, sparse_leaves
from tests.mesh_files import png
from tests.support import with_placements


def test_only_the_placed_and_the_previewed_models_are_loaded(tmp_path, workers):
    files = [card(flat((index, 0, 0))).write(tmp_path / f"card-{index}.glb") for index in range(5)]
    world = with_placements(import_models(flat_world(64), "prop", files), ("card-0", 5, 5), ("card-1", 9, 9))
    stream = PrefabStream(workers, CacheStats())

    def loaded():
        workers.finish()
        return sorted(model.asset.source.file[:-4] for model in stream.cache.resident)

    stream.update(world.island().objects, world.prefabs)
    assert loaded() == ["card-0", "card-1"]
    stream.preview([Placement(name="new", prefab="card-3", east_m=1, south_m=1)], world.prefabs)
    stream.update(remove_objects(world, ["card-0-1"]).island().objects, world.prefabs)
    assert loaded() == ["card-1", "card-3"]
    stream.clear()
    assert (loaded(), stream.nbytes) == ([], 0)


def test_a_props_stand_in_is_its_box_in_its_mean_colour(tmp_path):
    world = import_model(flat_world(64), "prop", card(np.repeat([[RED, GREEN]], 9, 1)).write(tmp_path / "flag.glb"))
    stand_in = pack_piece(*world.prefabs.models.values()).stand_in
    assert np.ptp(stand_in.corners(), axis=(0, 1)).tolist() == [1, 1, 1]
    assert (stand_in.slots["colour"][-1, 0] / 255) ** 2 == pytest.approx((0.5, 0.5, 0), abs=0.02)


@pytest.mark.parametrize("texels", [sparse_leaves(GREEN), np.tile(np.uint8([[GREEN, CLEAR, CLEAR]]), (100, 43, 1))])
def test_every_level_of_a_cut_out_keeps_its_cover_and_has_the_leaves_colour_in_its_holes(texels):
    chain = cut_out_chain(texels, 0.5)
    random = np.random.default_rng(0)
    assert 8 <= max(chain[-1].shape) < 16
    assert np.array_equal(chain[0][..., 3] > 127, texels[..., 3] > 0)
    for level in chain:
        assert (level[..., :3] == GREEN[:3]).all()
    for level in chain[1:]:
        filtered = sample_bilinear(
            level[..., 3].astype(float), *random.uniform(0, np.subtract(level.shape[:2], 1), (9999, 2)).T
        )
        assert (filtered > 127.5).mean() == pytest.approx((texels[..., 3] > 0).mean(), abs=0.04)


def test_a_cut_outs_holes_are_where_its_alpha_times_its_factor_is_below_its_cutoff():
    ramp = np.dstack([np.full((1, 256, 3), 255), np.arange(256)[None]]).astype(np.uint8)
    material = SurfaceMaterial(
        colour=(1, 1, 1, 0.5),
        colour_texture=Texture(ImageFile("", png(ramp))),
        alpha_mode=AlphaMode.MASK,
        alpha_cutoff=0.4,
    )
    cutoff = with_settled_alpha(material, is_foliage=False).alpha_cutoff
    assert np.flatnonzero(cut_out_chain(ramp, cutoff)[0][0, :, 3] > 127)[0] == pytest.approx(0.8 * 255, abs=1)


@pytest.mark.parametrize(
    ("texels", "is_foliage", "mode"),
    [(sparse_leaves(), False, "MASK"), (flat((9, 9, 9, 99)), False, "BLEND"), (flat((9, 9, 9, 199)), True, "MASK")],
)
def test_blended_leaves_are_cut_out_and_blended_glass_is_not(texels, is_foliage, mode):
    material = SurfaceMaterial(colour_texture=Texture(ImageFile("", png(texels))), alpha_mode=AlphaMode.BLEND)
    assert with_settled_alpha(material, is_foliage=is_foliage).alpha_mode == mode


def test_an_impostor_has_its_textures_colour_and_keeps_its_cover_at_every_size(tmp_path):
    texels = sparse_leaves(RED, 64)
    world = import_model(flat_world(64), "plant", card(texels, alphaMode="MASK").write(tmp_path / "fern.glb"))
    cover = 0.9**2 * (texels[..., 3] > 0).mean()
    for level in LoadedPrototype.load(world.prototypes[-1]).imported.impostors:
        from_the_side = level[:, : len(level)].reshape(-1, 8)
        solid = from_the_side[from_the_side[:, 3] > 0.38 * 255]
        assert 0.9 * cover < len(solid) / len(from_the_side) < 1.7 * cover + 3 / len(from_the_side)
        assert solid[:, :3] / solid[:, 3:4] == pytest.approx(np.tile((1, 0, 0), (len(solid), 1)), abs=0.02)
