"""Watching the streaming: what is resident, the memory that it takes, and the budgets for that."""
