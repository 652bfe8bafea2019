"""Changing a lesson's file. No widget is loaded."""
