"""Copies of the descriptors, laid out for searching. Deleting them loses nothing."""
