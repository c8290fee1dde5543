"""From the files that researchers have to the posts table.

files (unpack, decode) -> delimited | sheets | jsontext + records -> `Table` -> rows (columns, times, texts, ids)
-> merge (repeats, order) -> `Reading`.
"""

from helpers.posts.load import load_posts, load_records, read_posts
from helpers.posts.merge import Reading

__all__ = ["Reading", "load_posts", "load_records", "read_posts"]
