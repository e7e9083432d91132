"""What a source's columns hold, and the role that each gets."""
