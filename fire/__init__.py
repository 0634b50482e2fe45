"""Fire: what burns when, and what its smoke and heat do. The names here are public; the modules behind them are not."""

from pyrelago.fire.presentation.gameplay.hazards import Hazards
from pyrelago.fire.risk.assessment import assess_risk
from pyrelago.fire.risk.maps import Risk, Risks
from pyrelago.fire.solver.result import Burn, Burns
from pyrelago.fire.solver.solve import burn

__all__ = ["Burn", "Burns", "Hazards", "Risk", "Risks", "assess_risk", "burn"]
