"""Who is in the course: class lists, accounts, and the links that let people in."""
