"""What burns when. The names here are public; the modules behind them are not."""

from pyrelago.fire.burning import burn
from pyrelago.fire.result import Burn

__all__ = ["Burn", "burn"]
