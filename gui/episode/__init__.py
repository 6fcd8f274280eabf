"""The views of an open episode."""
