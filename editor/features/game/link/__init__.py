"""The live link: its protocol, its server, and what a linked game has reported."""
