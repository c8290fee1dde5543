"""What the notebooks stand on. In the package only `experiments` imports this, and only `build` imports Ploomber."""

from helpers.workbook.task import Task

__all__ = ["Task"]
