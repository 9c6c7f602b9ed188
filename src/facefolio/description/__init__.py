"""Searching by description: the vocabulary, its parser, and how well each stored face fits."""
