"""Faces as a person would tell them: compact codes, descriptions, statistics, and what is built on them."""
