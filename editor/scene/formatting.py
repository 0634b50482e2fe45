"""Times and areas as the panels and the legends write them."""

from pyrelago.fire.presentation.budget.costs import BudgetOverrun

M2_PER_HECTARE = 10_000
HOUR_S = 3600
DAY_S = 24 * HOUR_S
LONG_STEPS_S = (*(hours * HOUR_S for hours in (1, 2, 3, 6, 12)), *(days * DAY_S for days in (1, 2, 5, 10, 20, 50, 100)))
"""Round intervals of an hour and more, for a time axis' ticks and for arrival contours."""


def clock_text(time_s: float) -> str:
    """Format a time as m:ss, from an hour on as h:mm:ss, and from a day on as 2d 06:30:00, or 2d for whole days."""
    if time_s >= DAY_S:
        days, rest_s = divmod(int(time_s), DAY_S)
        return f"{days}d {rest_s // HOUR_S:02}:{rest_s // 60 % 60:02}:{rest_s % 60:02}" if rest_s else f"{days}d"
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def spread_text(spread_m_s: float) -> str:
    """Format a standard fuel's rate of spread in metres a minute, as fire behaviour tables do."""
    return f"{60 * spread_m_s:.3g} m/min" if spread_m_s else "does not burn"


def describe_overrun(overrun: BudgetOverrun) -> str:
    """Return the sentence that says when a budget is exceeded, and by how much."""
    what = {"systems": "fires want a system", "signals": "signals a second"}.get(overrun.what, overrun.what)
    when = f"{clock_text(overrun.from_s)} to {clock_text(overrun.to_s)}"
    return f"{when}  Up to {overrun.most:,.0f} {what}, against a budget of {overrun.budget:,.0f}"
