"""Questions about a solved fire: its area over time, why something did or did not burn, and what an edit changed."""
