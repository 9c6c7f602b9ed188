"""From a question to candidates, and from unnamed faces to groups."""
