"""The grid on the ground, and the top view's rulers and scale bar."""
