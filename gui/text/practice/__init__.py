"""The problems of Practice: their numbers, their words, their usual slips and their working."""
