"""The gallery: the only package that knows SQL."""
