"""Handing in a lesson's results, and the window in which a lecturer marks them."""
