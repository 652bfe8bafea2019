"""Every kind of problem. Importing a file registers its kinds, in the order of the list."""

# ruff: noqa: I001
from gui.text.practice.kinds import prediction, normal_equations, steps, odds, margins
from gui.text.practice.kinds import confusion, discriminant, summary

__all__ = [
    "confusion",
    "discriminant",
    "margins",
    "normal_equations",
    "odds",
    "prediction",
    "steps",
    "summary",
]
