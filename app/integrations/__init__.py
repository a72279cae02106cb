"""Other systems' files and protocols."""
