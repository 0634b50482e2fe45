"""Speed, beside a peer or a baseline in the same run. `scripts/benchmark` runs them all."""
