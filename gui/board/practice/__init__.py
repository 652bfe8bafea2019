"""Practice, without its words: reading and marking answers, the boards, and the tally."""
