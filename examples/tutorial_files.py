"""Writes two files for the tutorial, in case you have none of your own: hills.png and cypress.obj."""

import math
import random
from pathlib import Path

from pyrelago.world import extract_layer, generated_world

SIDES = 7
TRUNK = [(0.3, 0.0), (0.22, 1.6)]
CROWN = [(0.0, 1.0), (1.2, 1.8), (1.6, 3.6), (1.45, 6.0), (1.05, 8.5), (0.55, 10.8), (0.0, 13.0)]


def turned(material: str, outline: list[tuple[float, float]]) -> list[str]:
    """The lines of an OBJ file for an outline of radii and heights, spun round its axis."""
    lines = [f"o {material}", f"usemtl {material}"]
    rough = random.Random(1)
    for ring, (radius, height) in enumerate(outline):
        for side in range(SIDES):
            angle = (side + ring / 2) * math.tau / SIDES
            out = radius * rough.uniform(0.85, 1.15)
            lines.append(f"v {out * math.cos(angle):.3f} {height} {-out * math.sin(angle):.3f}")
        for side in range(SIDES if ring else 0):
            here = side - SIDES
            after = (side + 1) % SIDES - SIDES
            lines += [f"f {here - SIDES} {after - SIDES} {here}", f"f {after - SIDES} {after} {here}"]
    return lines


Path("cypress.mtl").write_text("newmtl bark\nKd 0.45 0.33 0.24\nnewmtl leaves\nKd 0.2 0.42 0.24\n")
Path("cypress.obj").write_text("\n".join(["mtllib cypress.mtl", *turned("bark", TRUNK), *turned("leaves", CROWN)]))
print("For hills.png, give", *extract_layer(generated_world("savanna", 1200, seed=4), "height", "hills.png"))
