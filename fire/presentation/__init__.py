"""How a game presents a solved fire: tiers, particles, smoke and heat. The fire itself is never changed.

Each folder imports only those before it: `sources`, `budget`, then `gameplay` and `drawing`. None of them uses GL.
"""
