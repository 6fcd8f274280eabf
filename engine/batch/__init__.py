"""Making a recap or a summary of each item in a folder."""

from .jobs import Api
from .report import REPORT_NAME, report_path
from .runner import run_batch
from .settings import SERVERS, Settings, Status

__all__ = ["REPORT_NAME", "SERVERS", "Api", "Settings", "Status", "report_path", "run_batch"]
