"""What the user has set on the views of each topic. It is saved with the board."""
