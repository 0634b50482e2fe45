"""Monte Carlo runs of a scenario: what may burn, how soon and by which routes, and whether its rules hold."""
