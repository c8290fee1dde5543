"""What the notebooks stand on. In the package only `experiments` imports this, and only `build` imports Ploomber."""

from helpers.core.extras import extra

extra("IPython", "workbook")

from helpers.workbook.task import Task  # noqa: E402

__all__ = ["Task"]
