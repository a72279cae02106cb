"""Written answers: drafting, handing in, and marking by the student or by staff."""
