"""Measuring how well scenes are located."""
