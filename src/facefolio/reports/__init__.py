"""Self-contained, printable HTML pages."""
