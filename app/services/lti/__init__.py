"""The course as an LTI tool: launches, links, the class list and the return of grades."""
