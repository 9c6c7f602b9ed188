"""Typed names: which words are a name, and whom of the gallery it means."""
