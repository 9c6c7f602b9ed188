"""Erasing a person or a photo for good: the records, the name in all text, and the name in sidecars."""
