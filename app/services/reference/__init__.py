"""Finding one's way round the course: units, the glossary, search and prerequisites."""
