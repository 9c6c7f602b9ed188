"""From a query to candidates, and from unnamed faces to groups."""
