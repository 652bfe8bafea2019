"""From a table's columns to a model's terms: categories, transforms, interactions and filters."""

from engine.data.formula.coding import Coding, coding_of
from engine.data.formula.parsing import parse_formula
from engine.data.formula.sampling import sample_of
from engine.data.formula.specification import Specification

__all__ = ["Coding", "Specification", "coding_of", "parse_formula", "sample_of"]
