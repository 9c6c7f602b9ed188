"""Names and records in and out: spreadsheets, XMP sidecars, and archives of a whole gallery."""
