"""General widgets, controls that are bound to the board, the theme and typesetting."""
