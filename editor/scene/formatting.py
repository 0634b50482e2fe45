"""Times and areas as the panels and the legends write them."""

from pyrelago.fire.presentation.budget.costs import BudgetOverrun

M2_PER_HECTARE = 10_000


def clock_text(time_s: float) -> str:
    """Format a time as m:ss, or from an hour on as h:mm:ss."""
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def describe_overrun(overrun: BudgetOverrun) -> str:
    """Return the sentence that says when a budget is exceeded, and by how much."""
    what = {"systems": "fires want a system", "signals": "signals a second"}.get(overrun.what, overrun.what)
    when = f"{clock_text(overrun.from_s)} to {clock_text(overrun.to_s)}"
    return f"{when}  Up to {overrun.most:,.0f} {what}, against a budget of {overrun.budget:,.0f}"
