"""The two sounds of fire, made from noise so that they loop without a seam."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from pyrelago.world.core.arrays import Array, read_only

_SAMPLE_RATE_HZ = 22_050
_SECONDS = 4
_SAMPLE_COUNT = _SAMPLE_RATE_HZ * _SECONDS


@cache
def fire_sounds() -> Mapping[str, Array]:
    """Return the crackle and inferno loops by name, each as the bytes of 16-bit samples."""
    random = np.random.default_rng(0)

    def noise(low_hz: float, high_hz: float) -> Array:
        return _band_pass(random.standard_normal(_SAMPLE_COUNT), low_hz, high_hz)

    def snaps(per_second: float) -> Array:
        """Return bursts of a few milliseconds, most of them faint."""
        strikes = (random.random(_SAMPLE_COUNT) < per_second / _SAMPLE_RATE_HZ) * random.random(_SAMPLE_COUNT) ** 3
        envelope = np.fft.irfft(
            np.fft.rfft(strikes) * np.fft.rfft(np.exp(-np.arange(_SAMPLE_COUNT) / (0.003 * _SAMPLE_RATE_HZ)))
        )
        return np.asarray(envelope * noise(700, 5000))

    crackle = snaps(22) + 0.02 * noise(150, 2500) * (1 + 0.3 * noise(1, 6))
    inferno = 0.5 * snaps(70) + 0.3 * noise(40, 260) * (1 + 0.3 * noise(0.5, 7)) + 0.05 * noise(400, 2000)
    sounds = {"crackle": crackle, "inferno": inferno}
    return {
        name: read_only((30_000 * samples / abs(samples).max()).astype("<i2").view(np.uint8))
        for name, samples in sounds.items()
    }


def _band_pass(samples: Array, low_hz: float, high_hz: float) -> Array:
    hz = np.fft.rfftfreq(_SAMPLE_COUNT, 1 / _SAMPLE_RATE_HZ)
    passed = np.fft.irfft(np.fft.rfft(samples) * hz**2 / (hz**2 + low_hz**2) / (1 + (hz / high_hz) ** 2))
    return np.asarray(passed / passed.std())
