"""The window: PySide6 views and background-job glue."""
