"""The kit's props, and its water tower."""

from pyrelago.world.assets.kit.pieces import DARK, IRON, PALE, PLANK, STONE, STRAW, TIMBER, box_fields, piece
from pyrelago.world.assets.prefab import Part, PieceFinish, PieceForm, Prefab

_CORNERS = ((-1, 1), (1, 1), (-1, -1), (1, -1))


def water_tower() -> Prefab:
    """Return the water tower: a tank on a deck, which falls once two of its four legs have gone."""
    leg_height = 7.0
    leg_offset = 1.6
    legs = []
    for number, (x, z) in enumerate(_CORNERS, 1):
        at = (x * leg_offset, 0, z * leg_offset)
        along = (1, 0) if x == z else (0, 1)
        middle = (at[0] * along[1], at[2] * along[0])
        size = (0.1 + 2 * leg_offset * along[0], 0.2, 0.1 + 2 * leg_offset * along[1])
        braces = [
            piece((middle[0], y, middle[1]), size, PLANK, slant=(rise * along[0], rise * along[1]))
            for y, rise in ((2.0, 0.85), (5.1, -0.85))
        ]
        pieces = [piece((at[0], -2, at[2]), (0.3, leg_height + 2, 0.3), TIMBER), *braces]
        shape = box_fields(at, (0.3, leg_height, 0.3))
        legs.append(Part.create(id=f"leg-{number}", **shape, flammability=0.3, fuel_s=50, pieces=pieces))
    deck = ((0, leg_height, 0), (4.8, 0.25, 4.8))
    tank = ((0, leg_height + 0.25, 0), (4.0, 3.2, 4.0))
    deck_fields = {"held_by": [leg.id for leg in legs], "needs": 3, "pieces": [piece(*deck, PLANK, PieceFinish.BOARDS)]}
    cap = piece((0, leg_height + 3.45, 0), (4.6, 1.2, 4.6), "#5d5048", form=PieceForm.CONE)
    tank_fields = {"held_by": ["deck"], "pieces": [piece(*tank, PLANK, PieceFinish.STAVES, PieceForm.BARREL), cap]}
    upper = (
        Part.create(id="deck", **box_fields(*deck), flammability=0.4, fuel_s=70, ember_yield=0.5, **deck_fields),
        Part.create(id="tank", **box_fields(*tank), round=True, flammability=0.08, fuel_s=90, **tank_fields),
    )
    return Prefab(id="water-tower", name="Water tower", parts=(*legs, *upper))


def fence() -> Prefab:
    """Return a 4 m length of post-and-rail fence."""
    posts = [piece((x, -0.6, 0), (0.14, 1.9, 0.14), TIMBER) for x in (-1.9, 0, 1.9)]
    rails = [piece((0, y, 0.08), (4, 0.15, 0.05), PLANK) for y in (0.35, 0.7, 1.05)]
    return _prop("Fence", (4, 1.3, 0.2), flammability=0.45, fuel_s=25, pieces=[*posts, *rails])


def stone_wall() -> Prefab:
    """Return a 3 m length of stone wall, which stops ground fire. A round pier at one end hides the joint."""
    body = piece((0, -0.9, 0), (3, 2, 0.5), STONE, PieceFinish.SHINGLES)
    stones = (-1.14, 0.17, "#a59c8d"), (-0.38, 0.22, "#988f82"), (0.38, 0.15, "#aca495"), (1.14, 0.2, "#9d9486")
    coping = [piece((x, 1.1, 0), (0.72, height, 0.62), colour) for x, height, colour in stones]
    pier = piece((1.5, -0.9, 0), (0.82, 2.35, 0.82), STONE, PieceFinish.SHINGLES, PieceForm.BARREL)
    cap = piece((1.5, 1.45, 0), (0.9, 0.22, 0.9), "#a59c8d", form=PieceForm.CONE)
    return _prop("Stone wall", (3, 1.3, 0.5), flammability=0, solid=True, pieces=[body, *coping, pier, cap])


def hedge() -> Prefab:
    """Return a 2 m length of hedge: three bushes that grow into each other, and into the next length's."""
    bushes = (-0.67, 0.04, 1.25, "#4a7536"), (0, -0.05, 1.4, "#56823c"), (0.67, 0.02, 1.15, "#436d33")
    pieces = []
    for x, z, height, colour in bushes:
        pieces += [
            piece((x, -0.5, z), (1.25, height + 0.5, 1.15), colour, PieceFinish.STRAW, PieceForm.BARREL),
            piece((x, height, z), (1.1, 0.28, 1.012), colour, PieceFinish.STRAW, PieceForm.CONE),
        ]
    return _prop("Hedge", (2, 1.5, 1.1), flammability=0.8, fuel_s=25, ember_yield=0.2, pieces=pieces)


def lamp_post() -> Prefab:
    """Return a wooden post with a lantern, which hangs from an arm at its front."""
    post = [
        piece((0, -0.5, 0), (0.42, 0.95, 0.42), STONE),
        piece((0, 0.45, 0), (0.18, 3.15, 0.18), TIMBER),
        piece((0, 3.3, 0.4), (0.12, 0.12, 1.1), TIMBER),
        piece((0, 2.98, 0.3), (0.08, 0.11, 0.55), PLANK, slant=(0, 1)),
    ]
    lantern = [
        piece((0, 3.1, 0.8), (0.04, 0.2, 0.04), IRON),
        piece((0, 2.95, 0.8), (0.56, 0.2, 0.56), IRON, form=PieceForm.CONE),
        piece((0, 2.55, 0.8), (0.3, 0.4, 0.3), "#ffd977"),
        piece((0, 2.5, 0.8), (0.36, 0.05, 0.36), IRON),
    ]
    return _prop("Lamp post", (0.42, 3.6, 0.42), flammability=0.3, fuel_s=40, pieces=[*post, *lantern])


def powder_trail() -> Prefab:
    """Return 2 m of a trail of gunpowder, whose flash lights the next two. Most of it is buried, for rough ground."""
    heap = piece((0, -0.3, 0), (1.1, 0.46, 2.05), "#33302e", form=PieceForm.GABLE)
    spills = (-0.08, -0.1, 1.1), (0.04, 1.0, 1.3)
    pieces = [piece((x, -0.2, z), (width, 0.4, width), "#3d3936", form=PieceForm.CONE) for x, z, width in spills]
    return _prop("Powder trail", (0.4, 0.16, 2), flammability=1, fuel_s=3, blast_m=3.4, pieces=[heap, *pieces])


def hay() -> Prefab:
    """Return a haystack, which catches readily and throws embers."""
    stack = piece((0, -0.3, 0), (2.6, 1.6, 2.6), STRAW, PieceFinish.STRAW, PieceForm.BARREL)
    top = piece((0, 1.25, 0), (2.7, 1.3, 2.7), STRAW, PieceFinish.STRAW, PieceForm.CONE)
    return _prop("Hay", (2.6, 2.5, 2.6), round=True, flammability=1, fuel_s=40, ember_yield=1, pieces=[stack, top])


def wagon() -> Prefab:
    """Return a covered wagon, whose canvas catches more readily than its bed."""
    wheels = [
        piece((0.95 * x, 0, 1.15 * z), (0.1, 1.2, 1.2), DARK, PieceFinish.SPOKES, PieceForm.WHEEL) for x, z in _CORNERS
    ]
    pole = piece((0, 0.35, 2.8), (0.1, 0.1, 2.2), TIMBER, slant=(0, -0.3))
    bed = piece((0, 0.65, 0), (1.7, 0.65, 3.6), "#5c7a8a", PieceFinish.SIDING)
    cover = (0, 1.3, -0.2), (1.8, 1.3, 3.0)
    canvas = [
        piece(cover[0], (1.75, 0.6, 3.0), PALE),
        piece((0, 1.9, -0.2), (1.75, 0.7, 3.0), PALE, form=PieceForm.GABLE),
    ]
    parts = (
        Part.create(id="bed", **box_fields((0, 0, 0), (2, 1.3, 3.6)), flammability=0.5, pieces=[bed, pole, *wheels]),
        Part.create(
            id="cover",
            **box_fields(*cover),
            flammability=0.9,
            fuel_s=20,
            ember_yield=0.6,
            held_by=["bed"],
            pieces=canvas,
        ),
    )
    return Prefab(id="wagon", name="Wagon", parts=parts)


def crates() -> Prefab:
    """Return a stack of three crates."""

    def crate(id: str, x: float, y: float, side: float, *held_by: str) -> Part:
        at = (x, y, 0.1 * x)
        size = (side, side, side)
        pieces = [
            piece(at, size, PLANK, PieceFinish.BOARDS),
            piece((x, y + 0.42 * side, at[2]), (side + 0.05, 0.14, side + 0.05), TIMBER),
        ]
        return Part.create(
            id=id,
            **box_fields(at, size),
            flammability=0.6,
            fuel_s=35,
            held_by=held_by,
            needs=max(len(held_by), 1),
            pieces=pieces,
        )

    parts = crate("left", -0.55, 0, 1.0), crate("right", 0.55, 0, 1.0), crate("top", -0.1, 1.0, 0.8, "left", "right")
    return Prefab(id="crates", name="Crates", parts=parts)


def powder_keg() -> Prefab:
    """Return a keg of gunpowder, which explodes soon after it catches."""
    size = 0.7, 0.9, 0.7
    pieces = [
        piece((0, 0, 0), size, "#b3302a", PieceFinish.STAVES, PieceForm.BARREL),
        piece((0, 0.9, 0), (0.05, 0.2, 0.05), IRON),
    ]
    return _prop("Powder keg", size, round=True, flammability=0.8, fuel_s=10, blast_m=7, pieces=pieces)


def _prop(name: str, size: tuple[float, float, float], **fields: object) -> Prefab:
    """Return a prefab of one part."""
    id = name.lower().replace(" ", "-")
    return Prefab(id=id, name=name, parts=(Part.create(id=id, size=size, **fields),))
