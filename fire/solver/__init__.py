"""The fire solver, which finds when fire reaches each cell and object. Start at `solver.py`."""
