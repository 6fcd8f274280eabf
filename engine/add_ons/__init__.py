"""Add-ons: the models and packages that the window offers when they are first wanted."""
