"""A document beside its summary."""
