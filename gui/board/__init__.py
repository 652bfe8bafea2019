"""The board, its edits, and the frame that views draw. It needs no Qt."""
