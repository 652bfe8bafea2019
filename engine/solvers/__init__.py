"""How a fit is found. Each solver has a file, and importing it here registers it."""

# ruff: noqa: F401, I001 - the window lists the solvers in this order
from engine.solvers import closed_form
from engine.solvers import gradient_descent
from engine.solvers import newton
from engine.solvers import adam
from engine.solvers import coordinate_descent
