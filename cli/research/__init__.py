"""The subcommands of `train` and `evaluate`."""
