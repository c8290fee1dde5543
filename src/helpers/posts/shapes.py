"""What columns are called, and how each platform lays out a post. A new platform is one entry of `SHAPES`.

A name with dots is a path into a JSON record, or the column that flattening makes of it.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

# The usual names of each column of the posts table, best first.
_NAMES = {
    "id": "id_str tweet_id status_id id post_id message_id comment_id mid",
    "time": """created_at created_utc time timestamp datetime timestamp_ms timestamp_utc created_time created
        created_date date_created tweet_created_at tweet_created tweet_time tweet_date post_time post_date posted_at
        posted published_at published publish_time publish_date date 发布时间 时间""",
    "text": """full_text text tweet_text tweet raw_content content tweet_content post_text body message post comment
        caption title headline 微博正文 正文 内容""",
    "user": """user screen_name username user.screen_name user.username user.name user_screen_name author
        author.username author.handle author.name handle from_user account user_id author_id 用户昵称""",
    "event": "event",
    "story": "story",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
TWITTER_EPOCH, WEIBO_EPOCH = 1288834974657, 515483463  # of the clocks within ids, in milliseconds and in seconds


@dataclass(frozen=True)
class Shape:
    """One platform's layout. A part that it lacks is looked up in `NAMES`."""

    name: str
    marks: tuple[str, ...] = ()  # a record has this shape if it has all the keys of one of these
    # Part -> paths, of which each post takes the first that it has. Besides the columns of the posts table there are
    # `title` (put before the text), and a retweet's `original` and `original_user`.
    paths: dict[str, str] = field(default_factory=dict)
    id_template: str = ""  # an id made of several paths, each in braces
    markup: str = ""  # "html", or "backslash" where a line break is written as \n
    deleted: tuple[str, ...] = ()  # what stands in for a deleted text or user
    timezone: str | None = None  # of times written without one
    id_clock: tuple[int, int, int] = (17, TWITTER_EPOCH, 1)  # least digits; time = ((id >> 22) + start) * ms per tick


PLAIN = Shape("plain table")
SHAPES = (
    Shape(
        "twarc-csv",
        ("retweeted_username",),
        {"user": "author.username author_id", "original": "text", "original_user": "retweeted_username"},
        markup="backslash",
    ),
    Shape(
        "Twitter v1.1",
        ("id_str", "retweeted_status", "extended_tweet"),
        {
            "id": "id_str id",
            "time": "created_at",
            "text": "extended_tweet.full_text full_text text",
            "user": "user.screen_name",
            "original": "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text",
            "original_user": "retweeted_status.user.screen_name",
        },
    ),
    Shape(
        "Twitter v2",
        ("author_id text", "referenced_tweets", "edit_history_tweet_ids"),
        {
            "text": "note_tweet.text text",
            "user": "author.username username author_id",
            "original": "referenced_tweets.retweeted.note_tweet.text referenced_tweets.retweeted.text",
            "original_user": "referenced_tweets.retweeted.author.username",
        },
    ),
    Shape(
        "Mastodon",
        ("content account", "content spoiler_text"),
        {
            "title": "spoiler_text",
            "text": "content",
            "user": "account.acct account.username",
            "original": "reblog.content",
            "original_user": "reblog.account.acct",
        },
        markup="html",
    ),
    Shape(
        "Bluesky API",
        ("uri record",),
        {"id": "uri", "time": "record.createdAt indexedAt", "text": "record.text", "user": "author.handle author.did"},
    ),
    Shape(
        "Bluesky Jetstream",
        ("did commit",),
        {"time": "commit.record.createdAt time_us", "text": "commit.record.text", "user": "did"},
        id_template="at://{did}/{commit.collection}/{commit.rkey}",
    ),
    Shape(
        "Reddit",
        ("subreddit created_utc", "selftext", "body created_utc"),
        {"time": "created_utc", "title": "title", "text": "body selftext"},
        deleted=("[deleted]", "[removed]"),
    ),
    Shape(
        "Weibo search",
        ("微博正文",),
        {"user": "用户昵称 user_id", "base62_id": "bid"},
        timezone="Asia/Shanghai",
        id_clock=(16, WEIBO_EPOCH, 1000),
    ),
)

# Keys under which a page or a wrapper holds its posts.
ENVELOPES = ("data", "tweet", "tweets", "statuses", "post", "posts", "feed", "children", "results", "items", "_source")

# Records that are no posts: (key that marks them, path, pattern of its value, cause).
DELETION, NOTICE = "deletion notice", "not a post"
NOTICES = (
    ("delete", "delete", ".*", DELETION),
    ("commit", "commit.operation", "delete", DELETION),
    ("commit", "commit.collection", r"(?!app\.bsky\.feed\.post$).*", NOTICE),
    ("did", "kind", "identity|account|sync", NOTICE),
    *((key, key, ".*", NOTICE) for key in ("limit", "scrub_geo", "status_withheld", "warning", "errors", "meta")),
)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without letter case, spaces and the like.

    >>> plain(" Tweet ID") == plain("tweet_id")
    True
    """
    return re.sub(r"""[\s_\-"'\ufeff]+""", "", name).casefold()


def has_marks(shape: Shape, keys: set[str]) -> bool:
    """Whether a record or table with these plain top-level keys has the shape."""
    return any(all(plain(key) in keys for key in mark.split()) for mark in shape.marks)
