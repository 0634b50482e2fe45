"""Ground textures for tests to import."""

import numpy as np
from PIL import Image


def save_image(path, texels, **options):
    """Write an array as an image, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(texels)).save(path, **options)
    return path


def stripes(first, second, side=64, count=2):
    """Return an image with `count` pairs of stripes, which run across it. The top one has the first colour."""
    is_second = np.arange(side) * 2 * count // side % 2
    return np.repeat(np.array([first, second], np.uint8)[is_second][:, None], side, 1)


def bump_normals(side=64, green_down=False):
    """Return the normal map of a grid of round bumps, whose height is sin(x) · sin(y) with y up the image."""
    y, x = np.indices((side, side)) * (4 * np.pi / side) * np.array([-1, 1])[:, None, None]
    normals = np.dstack([-0.5 * np.cos(x) * np.sin(y), -0.5 * np.sin(x) * np.cos(y), np.ones((side, side))])
    normals *= (1, -1 if green_down else 1, 1) / np.linalg.norm(normals, axis=2, keepdims=True)
    return np.round(127.5 + 127.5 * normals).astype(np.uint8)
