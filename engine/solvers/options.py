"""The options that several solvers share. The window has a control of its own for each."""

from engine.settings import Option

RATE = Option(
    "rate",
    "Learning rate η",
    "The learning rate η sets the length of each step.",
    symbol="η",
)
BATCH_SIZE = Option("batch_size", "Batch size", "How many points each step looks at.")
OBJECTIVE = Option(
    "objective",
    "Loss",
    "What the solver minimises. Squared error on a sigmoid has plateaus where it stalls.",
)
