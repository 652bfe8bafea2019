"""Marked results as tables and sentences, for the window, the console and CSV."""
