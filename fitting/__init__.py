"""Scripts that make the shipped parameter files again from public data."""
