"""Measurements against peers. Each module is a command: `python -m benchmarks.NAME --help`."""
