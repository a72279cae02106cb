"""One module for each area of the site, each with a `router`."""
