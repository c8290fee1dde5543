"""Chinese posts crawled from Weibo by hashtag."""

import re

import pandas as pd

from helpers.datasets.files import corpus_files
from helpers.datasets.table import as_posts
from helpers.posts.ids import weibo_id
from helpers.posts.shapes import WEIBO_EPOCH


def load_weibo(*, keep_hashtag: bool = False) -> pd.DataFrame:
    """The posts with `user`, and the hashtag by which each was crawled as `story`: a weak label.

    That hashtag gives the label away, so it is cut from the text, with or without its # signs, unless
    `keep_hashtag` is set. A post with no other text is then left out.
    """
    stories = []
    for file in corpus_files("weibo"):
        rows = pd.read_csv(file, usecols=["bid", "用户昵称", "微博正文"], dtype="str", keep_default_na=False)
        rows = rows.rename(columns={"用户昵称": "user", "微博正文": "text"}).assign(story=file.stem)
        if not keep_hashtag:
            hashtag = " ?".join(map(re.escape, file.stem.split()))  # the crawler dropped the spaces in a text
            rows["text"] = rows["text"].str.replace(f"#?{hashtag}#?", " ", regex=True, case=False).str.strip()
        stories.append(rows)
    posts = pd.concat(stories, ignore_index=True)
    posts = posts[posts["text"] != ""]
    ids = posts["bid"].map(weibo_id).astype("int64")  # the files' own id column was rounded by a spreadsheet
    return as_posts(posts.assign(id=ids, time=pd.to_datetime(ids // 2**22 + WEIBO_EPOCH, unit="s", utc=True)))
