"""Results files: what a student hands in, and marking a folder of them."""
