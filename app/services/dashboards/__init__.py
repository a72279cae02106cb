"""What staff see of the class. Each module answers one question."""
