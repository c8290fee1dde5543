"""Run the walkthroughs, or those named, and store their outputs: python notebooks/walkthroughs/refresh.py [FILE...]"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

os.environ["TQDM_DISABLE"] = "1"  # a stored progress bar would stand still
for path in sys.argv[1:] or sorted(Path(__file__).parent.glob("*.ipynb")):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    # A cell tagged "live" holds a widget or a whole page, which GitHub cannot show.
    NotebookClient(notebook, skip_cells_with_tag="live", record_timing=False, store_widget_state=False).execute()
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
