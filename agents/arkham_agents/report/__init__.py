"""Results and training runs as one page, with figures and tables."""

from arkham_agents.report.writing import write_report

__all__ = ["write_report"]
