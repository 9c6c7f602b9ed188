"""Derived copies of the descriptors, laid out for searching. Deleting them loses nothing.

space    which descriptors go side by side in one row
codes    compact codes, which find the rows worth scoring
files    rows and codes on disk
local    the index on this machine
upkeep   keeping that in step with the gallery
server   the index inside PostgreSQL
"""
