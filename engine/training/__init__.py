"""Corpora, training loops and metrics."""
