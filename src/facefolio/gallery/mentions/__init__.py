"""Finding names in free text, for what is published and what is forgotten."""
