"""Undo, playback and the background solve."""
