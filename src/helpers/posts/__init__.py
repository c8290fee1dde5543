"""From the files that researchers have to the posts table.

files, archives -> delimited | sheets | documents + records -> `Table` -> columns + rows (times, texts, ids)
-> `Batch` -> merge (repeats, deletions, selection, order) -> `Reading`.
"""

from helpers.posts.batches import Batch
from helpers.posts.files import list_files
from helpers.posts.load import load_posts, load_records, read_batches, read_posts, read_records
from helpers.posts.merge import Reading
from helpers.posts.results import read_results

__all__ = [
    "Batch",
    "Reading",
    "list_files",
    "load_posts",
    "load_records",
    "read_batches",
    "read_posts",
    "read_records",
    "read_results",
]
