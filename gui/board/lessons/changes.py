"""The kinds of change that a student can make to a board, and which of them a task allows."""

from dataclasses import fields

from engine.settings import Settings

ALL = "all"
SETTINGS = tuple(field.name for field in fields(Settings) if field.name != "extra")
CHANGES = (
    *("move", "add", "remove", "leave_out", "recipe", "data", "columns"),
    *(*SETTINGS, "threshold", "neighbours", "split", "play"),
)
