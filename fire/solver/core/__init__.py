"""What every part of the solver uses: its record types, shape geometry and repeatable random numbers."""
