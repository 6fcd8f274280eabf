"""Colours, the style sheet and icons."""
