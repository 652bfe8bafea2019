"""Reading and writing lessons, and checking their tasks."""
