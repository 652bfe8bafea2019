"""What is said of a fit: its loss, its summary and its uncertainty."""
