"""What burns when, and what its smoke and heat do. The names here are public; the modules behind them are not."""

from pyrelago.fire.burning import burn
from pyrelago.fire.result import Burn, Burns
from pyrelago.fire.risk.assessing import assess_risk
from pyrelago.fire.risk.maps import Risk, Risks
from pyrelago.fire.show.hazards import Hazards

__all__ = ["Burn", "Burns", "Hazards", "Risk", "Risks", "assess_risk", "burn"]
