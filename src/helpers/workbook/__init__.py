"""What the pipeline notebooks stand on. Nothing else in the package imports this, and only `build` imports Ploomber."""

from helpers.workbook.task import Task

__all__ = ["Task"]
