"""The sample episode. `python -m resources.sample.make` renders it from its script."""
