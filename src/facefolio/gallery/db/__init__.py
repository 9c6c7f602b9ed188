"""The SQL database that holds a gallery, on SQLite or PostgreSQL."""
