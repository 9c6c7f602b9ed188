"""The 2004 system as published."""
