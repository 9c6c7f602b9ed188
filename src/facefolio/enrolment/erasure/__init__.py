"""`forget`, and what keeps a later `add` from undoing it."""
