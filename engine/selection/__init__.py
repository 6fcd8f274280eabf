"""Choosing what a recap shows. Only `score_lines` needs a model."""

from engine.selection.choice import check_request, select
from engine.selection.edits import apply_edits
from engine.selection.line_scores import score_lines
from engine.selection.times import format_time, parse_time

__all__ = ["apply_edits", "check_request", "format_time", "parse_time", "score_lines", "select"]
