"""What happens to a sweep's findings: the terminal, the exit status, JSON, annotations and scripts."""

from mockserver.sweep.reports.outcome import ReportOptions
from mockserver.sweep.reports.report import Report
from mockserver.sweep.reports.text import KEY, mark

__all__ = ["KEY", "Report", "ReportOptions", "mark"]
