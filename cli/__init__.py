"""The command line: click commands, progress and JSON output."""
