"""`polish serve`: a local page and its JSON API. Needs the [web] extra."""
