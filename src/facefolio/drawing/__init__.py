"""Pictures of what the methods see."""
