"""The parts that every plot is made of."""
