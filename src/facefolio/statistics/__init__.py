"""Statistics of a set of faces, and the question that would split it best."""
