"""Mipmaps, and streaming them in bands."""

import math
import threading
import weakref

import numpy as np
import pytest

from pyrelago.streaming.textures.mipmaps import chain_bytes, halved_to, mip_chain, widest_side
from pyrelago.streaming.textures.stream import TextureStream, UploadBudget
from pyrelago.world import InputError
from tests.ground_files import stripes


def test_colours_are_averaged_in_linear_light_and_other_values_as_they_are():
    texels = stripes((0, 0, 0, 0), (255, 255, 255, 255), 12)[:, :5]
    chain = mip_chain(texels, srgb=True)
    assert [level.shape[:2] for level in chain] == [(12, 5), (6, 2), (3, 1), (1, 1)]
    assert sum(level.nbytes for level in chain) == chain_bytes(12, 5)
    assert chain[-1][0, 0] == pytest.approx([188, 188, 188, 128], abs=1)
    assert mip_chain(texels, srgb=False)[-1][0, 0] == pytest.approx([128] * 4, abs=1)


def test_the_largest_textures_lose_their_finest_levels_first():
    shapes = [(2048, 1024), (300, 300)]
    both = chain_bytes(2048, 1024) + chain_bytes(300, 300)
    assert widest_side(shapes, both) == 2048
    assert [halved_to(shape, widest_side(shapes, both - 1)) for shape in shapes] == [(1024, 512), (300, 300)]


def test_a_texture_is_decoded_on_a_worker_and_arrives_whole_in_bands_coarse_first_with_no_copy_left():
    source = np.random.default_rng(0).integers(0, 256, (600, 512, 4), np.uint8)
    loads = []
    copy = np.zeros_like(source)
    levels = []

    def load(key):
        if key == "damaged":
            raise InputError("damaged.png cannot be used")
        chain = mip_chain(source.copy(), srgb=False)
        loads.append((threading.current_thread(), weakref.ref(chain[0])))
        return [chain]

    def write(key, band):
        assert stream.finest_level.get(key, math.inf) > band.level
        levels.append(band.level)
        if band.level == 0:
            copy[band.top : band.top + len(band.texels)] = band.texels

    stream = TextureStream(load)
    stream.request(["good", "damaged"])
    while stream.queued:
        before = len(levels)
        stream.upload(write, UploadBudget(1e-9))
        assert len(levels) <= before + 1
    assert (copy == source).all()
    assert levels == sorted(levels, reverse=True)
    assert levels.count(0) == 5
    assert (stream.finest_level, list(stream.errors)) == ({"good": 0}, ["damaged"])
    stream.request(["good"])
    ((thread, decoded),) = loads
    assert thread is not threading.main_thread()
    assert decoded() is None
    assert (stream.queued, stream.errors, sum(use.nbytes for use in stream.memory_uses())) == (0, {}, 0)


def test_few_textures_wait_in_ram_and_one_that_is_no_longer_wanted_never_arrives():
    loaded = []
    written = set()
    stream = TextureStream(lambda key: loaded.append(key) or [mip_chain(np.zeros((2, 2, 4), np.uint8), srgb=False)])
    stream.request(range(10))
    while sum(use.nbytes for use in stream.memory_uses()) < 3 * chain_bytes(2, 2):
        stream.upload(None, UploadBudget(0))
    assert sorted(loaded) == [0, 1, 2]
    stream.request([2, 7])
    stream.upload(lambda key, band: written.add(key), UploadBudget(math.inf))
    assert written == {2, 7}
