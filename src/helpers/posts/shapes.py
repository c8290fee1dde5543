"""What columns are called, and how each platform lays out a post. A new platform is one entry of `SHAPES`.

A name with dots is a path into a JSON record, or the column that flattening makes of it.
"""

from dataclasses import dataclass, field

# The usual names of each column of the posts table, best first.
_NAMES = {
    "id": "id_str tweet_id status_id id comment_id message_id post_id mid uri guid video_id item_id",
    "time": """created_at created_utc time timestamp datetime timestamp_ms timestamp_utc created_time created
        created_date date_created tweet_created_at tweet_created tweet_time tweet_date post_time post_date posted_at
        posted published_at published publish_time publish_date date 发布时间 时间 create_time creation_time date_posted
        pub_date published_date taken_at taken_at_timestamp""",
    "text": """full_text text tweet_text tweet raw_content content tweet_content post_text body message post comment
        caption title headline 微博正文 正文 内容""",
    "user": """user screen_name username user.screen_name user.username user.name user_screen_name author
        author.username author.handle author.name handle from_user account user_id author_id 用户昵称 user_handle
        user_posted user_username_raw comment_user user.unique_id author.unique_id from.name sender influencer""",
    "event": "event",
    "story": "story",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
ZONE_NAMES = ["timezone", "tz"]
# Columns of these names are taken whatever they hold, and those of the next only if no other holds far more texts.
SURE_NAMES = {"id": NAMES["id"][:4], "text": ["full_text", "text", "tweet_text", "tweet", "post_text"]}
WEAK_NAMES = ["caption", "title", "headline"]

# For names that are in no list: what suggests a role, and what says that a column is about something else.
HINTS = {
    "id": r"^(?!.*(user|author|owner)).*(post|tweet|toot|status|comment|message|msg|review|article|document)\.?id$",
    "time": r"time|date|creat|publi|posted|sent|when|^ts$",
    "text": r"text|content|body|message|msg|comment|caption|desc|post$|title|sentence|summary",
    "user": r"(user|author|owner|sender|screen|commenter|poster).*(name|handle)$",
}
HOUR_HINTS = r"(time|hour|heure|hora|zeit|时间)$"
_RELATED = r"parent|repl(y|ied)to|quot|retweet|referenc|mention|tagged|link|url"
_PEOPLE = r"user|author|owner|account|profile|channel|page|bio"
ELSEWHERE = {
    "id": rf"{_RELATED}|thread|conversation",
    "time": rf"{_RELATED}|{_PEOPLE}|updat|edit|modif|collect|scrap|crawl|fetch|retriev|export|join|birth|duration",
    "text": rf"{_RELATED}|{_PEOPLE}|name$|location|source|tags?$|keyword|query|error",
    "user": _RELATED,
}

# Keys of a JSON record: those that hold its replies, those whose records are no posts of the collection, and those
# that mark a record without a time as a message from the platform.
REPLIES = r"repl(y|ies)$|comments$|children|answers|parent$"
ASIDES = (
    r"^(includes|errors|users?|authors?|participants|media|entities)$"
    r"|^(quote|retweet|referenc|edit)|history|attachment|mention|reaction"
)
NOTICE_PATHS = ["delete", "limit", "scrub_geo", "status_withheld", "warning", "errors", "error", "meta.result_count"]
# A page whose list under one of these keys is empty holds no post.
PAGE_KEYS = ["data", "tweets", "statuses", "posts", "feed", "children", "results", "items", "messages"]
# Lists that an X page holds under `includes`, and the keys under which a post refers to other posts.
INCLUDED_POSTS, REFERENCES = ("tweets", "posts"), ("referenced_tweets", "referenced_posts")

DELETION, NOTICE, LONG_TEXT = "deletion notice", "not a post", "full text of another post"
TWITTER_EPOCH, WEIBO_EPOCH = 1288834974657, 515483463  # of the clocks within ids, in milliseconds and in seconds
TWITTER_CLOCK, WEIBO_CLOCK = (17, TWITTER_EPOCH, 1), (16, WEIBO_EPOCH, 1000)
TWITTER_SIGNS = r"^RT @|\bt\.co/|twitter\.com/"  # in texts, they show that a table's long ids are tweets'

# Abbreviations of zones that have one meaning. CST, IST and BST have several.
_ZONES = """HST=-1000 AKST=-0900 AKDT,PST=-0800 MST,PDT=-0700 MDT=-0600 EST,CDT,COT,PET=-0500 EDT=-0400 BRT,ART=-0300
    BRST=-0200 Z,UTC,GMT,UT,WET=+0000 CET,WEST,WAT=+0100 CEST,EET,SAST,CAT=+0200 EEST,MSK,EAT,TRT=+0300 PKT=+0500
    ICT,WIB=+0700 AWST,HKT,MYT,PHT,SGT=+0800 JST,KST=+0900 ACST=+0930 AEST=+1000 AEDT=+1100 NZST=+1200 NZDT=+1300"""
ZONE_OFFSETS = {name: zone[-5:] for zone in _ZONES.split() for name in zone[:-6].split(",")}


@dataclass(frozen=True, eq=False)
class Shape:
    """One platform's layout.

    Attributes
    ----------
    marks
        A record has this shape if it meets all the terms of one mark. A term is a path, or `path=pattern`.
    paths
        Part -> paths, of which each post takes the first that it has; `{a}/{b}` joins several. A part that is not
        here is looked up in `NAMES`. Besides the columns of the posts table there are `title` (put before the text),
        a repost's `original` and `original_user`, `seen` (a time that the post cannot be later than), `key` (the
        same for one post under different ids) and `base62_id`.
    skip
        The cause for which such records are skipped. The `id` of a deletion notice is that of the deleted post.
    opens
        The one key under which the record holds its post, perhaps written as a JSON string.
    markup
        "html", or "backslash" where a line break is written as \\n.
    deleted
        A pattern for what stands in for a deleted text or user.
    timezone
        The zone of times written without one.
    id_clock
        An id's least digits, a start and a tick in milliseconds: its time is ((id >> 22) + start) * tick.
    """

    name: str
    marks: tuple[str, ...] = ()
    paths: dict[str, str] = field(default_factory=dict)
    platform: str | None = None
    skip: str = ""
    opens: str = ""
    markup: str = ""
    deleted: str = ""
    timezone: str | None = None
    id_clock: tuple[int, int, int] | None = None


def _under(prefixes: str, paths: str) -> str:
    return " ".join(f"{prefix}.{path}" for prefix in prefixes.split() for path in paths.split())


PLAIN, NO_POST = Shape("plain table"), Shape("notice", skip=NOTICE)
_V2_TEXT, _V2_ORIGINAL = "note_tweet.text note_post.text text", _under(" ".join(REFERENCES), "retweeted reposted")
_V2 = {
    "text": _V2_TEXT,
    "user": "author.username username author_user.username author_id",
    "original": _under(_V2_ORIGINAL, _V2_TEXT),
    "original_user": _under(_V2_ORIGINAL, "author.username author_user.username"),
}
_WEB_TEXT = "note_tweet.note_tweet_results.result.text legacy.full_text"
_WEB_USER = _under("core.user_results.result", "core.screen_name legacy.screen_name")
_WEB_ORIGINAL = "legacy.retweeted_status_result.result legacy.retweeted_status_result.result.tweet"
_AT_V1, _AT_V2 = "at://{did}/{commit.collection}/{commit.rkey}", "at://{did}/{collection}/{rkey}"
_SKY_POST = r"app\.bsky\.feed\.post"
_REMOVED = r"(?i)^\[ ?(deleted|removed)( by [\w ]+| in response to [\w .]+)? ?\]$"

SHAPES = (
    # X
    Shape(
        "Twitter deletion",
        ("delete.status", "delete.tweet"),
        {"id": "delete.status.id_str delete.status.id delete.tweet.id"},
        skip=DELETION,
    ),
    Shape("X archive note", ("noteTweet.core",), {"text": "noteTweet.core.text"}, skip=LONG_TEXT),
    Shape(
        "twarc-csv",
        ("retweeted_username",),
        {"user": "author.username author_id", "original": "text", "original_user": "retweeted_username"},
        "twitter",
        markup="backslash",
    ),
    Shape(
        "X web (Zeeschuimer)",
        ("rest_id legacy.full_text",),
        {
            "id": "rest_id",
            "time": "legacy.created_at",
            "text": _WEB_TEXT,
            "user": f"{_WEB_USER} legacy.user_id_str",
            "original": _under(_WEB_ORIGINAL, _WEB_TEXT),
            "original_user": _under(_WEB_ORIGINAL, _WEB_USER),
        },
        "twitter",
        id_clock=TWITTER_CLOCK,
    ),
    # Weibo's own records have the keys of Twitter's, so they come first.
    Shape(
        "Weibo search",
        ("微博正文",),
        {"user": "用户昵称 user_id", "base62_id": "bid"},
        "weibo",
        timezone="Asia/Shanghai",
        id_clock=WEIBO_CLOCK,
    ),
    Shape(
        "weibo-crawler",
        ("正文 bid", "正文 完整日期", "attitudes_count", "publish_time up_num"),
        {
            "time": "完整日期 full_created_at 日期 created_at publish_time",
            "text": "正文 longText.longTextContent text_raw text content",
            "base62_id": "bid",
        },
        "weibo",
        markup="html",
        timezone="Asia/Shanghai",
        id_clock=WEIBO_CLOCK,
    ),
    Shape(
        "Twitter v1.1",
        ("id_str", "retweeted_status", "extended_tweet"),
        {
            "id": "id_str id",
            "time": "created_at",
            "text": "extended_tweet.full_text full_text text",
            "user": "user.screen_name",
            "original": _under("retweeted_status", "extended_tweet.full_text full_text text"),
            "original_user": "retweeted_status.user.screen_name",
        },
        "twitter",
        id_clock=TWITTER_CLOCK,
    ),
    Shape(
        "Twitter v2",
        (*REFERENCES, "edit_history_tweet_ids", "edit_history_post_ids", "note_tweet text", "note_post text"),
        _V2,
        "twitter",
        id_clock=TWITTER_CLOCK,
    ),
    # Mastodon
    Shape("Mastodon stream", ("event=update payload",), opens="payload"),
    Shape("Mastodon deletion", ("event=delete payload",), {"id": "payload"}, skip=DELETION),
    Shape("Mastodon notice", ("event payload stream", "type=Announce actor object"), skip=NOTICE),
    Shape(
        "Mastodon",
        ("content spoiler_text", "content account.acct", "content account reblog"),
        {
            "key": "uri",
            "title": "spoiler_text",
            "text": "content",
            "user": "account.acct account.username",
            "original": "reblog.content",
            "original_user": "reblog.account.acct",
        },
        "mastodon",
        markup="html",
    ),
    Shape(
        "Mastodon outbox",
        ("actor object.content",),
        {
            "id": "object.id",
            "time": "object.published published",
            "title": "object.summary",
            "text": "object.content",
            "user": "actor",
        },
        "mastodon",
        markup="html",
    ),
    # Bluesky
    Shape("Jetstream deletion", ("did commit.operation=delete",), {"id": _AT_V1}, skip=DELETION),
    Shape("Jetstream v2 deletion", ("did rkey operation=delete",), {"id": _AT_V2}, skip=DELETION),
    Shape(
        "Bluesky notice",
        (
            f"did commit.collection=(?!{_SKY_POST}$).*",
            f"did rkey collection=(?!{_SKY_POST}$).*",
            "did kind=identity|account|sync",
            r"$type=.*subscribeEvents#(?!commit).*",
        ),
        skip=NOTICE,
    ),
    Shape(
        "Bluesky Jetstream",
        ("did commit",),
        {
            "id": _AT_V1,
            "time": "commit.record.createdAt",
            "seen": "time_us",
            "text": "commit.record.text",
            "user": "did",
        },
        "bluesky",
    ),
    Shape(
        "Bluesky Jetstream v2",
        ("did rkey record",),
        {"id": _AT_V2, "time": "record.createdAt", "seen": "time", "text": "record.text", "user": "did"},
        "bluesky",
    ),
    Shape(
        "Bluesky repost",
        ("post.record reason.by",),
        {
            "id": "reason.uri {post.uri}#{reason.by.did} {post.uri}#{reason.by.handle}",
            "time": "reason.indexedAt",
            "text": "post.record.text",
            "user": "reason.by.handle reason.by.did",
            "original": "post.record.text",
            "original_user": "post.author.handle post.author.did",
        },
        "bluesky",
    ),
    Shape("Bluesky reply in a feed", ("post.record reply.parent",), opens="post"),
    Shape(
        "Bluesky API",
        ("uri record",),
        {
            "id": "uri",
            "time": "record.createdAt",
            "seen": "indexedAt",
            "text": "record.text",
            "user": "author.handle author.did",
        },
        "bluesky",
    ),
    Shape(
        "minet Bluesky",
        ("cid uri text",),
        {
            "id": "{uri}#{repost_by_user_did} uri",
            "time": "repost_timestamp_utc timestamp_utc",
            "user": "repost_by_user_handle user_handle user_did",
        },
        "bluesky",
    ),
    # Reddit
    Shape("Reddit's link to more comments", ("kind=more data",), skip=NOTICE),
    Shape(
        "Reddit",
        ("subreddit created_utc", "selftext", "body created_utc"),
        {"time": "created_utc", "title": "title", "text": "body selftext"},
        "reddit",
        deleted=_REMOVED,
    ),
    Shape(
        "minet Reddit",
        ("author_text points",),
        {"id": "url", "title": "title", "text": "author_text"},
        deleted=_REMOVED,
    ),
    Shape(
        "Apify Reddit",
        ("dataType communityName createdAt", "dataType parsedCommunityName createdAt"),
        {"time": "createdAt", "title": "title", "text": "body", "user": "username authorName"},
        deleted=_REMOVED,
    ),
    # Telegram
    Shape("Telegram service message", ("type=service action date",), skip=NOTICE),
    Shape(
        "Telegram",
        ("text text_entities", "type=message date text"),
        {"time": "date_unixtime date", "text": "text", "user": "from from_id"},
        "telegram",
    ),
    Shape("minet Telegram", ("link_to_message could_be_displayed",), {"id": "link_to_message"}, "telegram"),
    # YouTube
    Shape(
        "YouTube API comment",
        ("snippet.textDisplay", "snippet.textOriginal"),
        {
            "time": "snippet.publishedAt",
            "text": "snippet.textOriginal snippet.textDisplay",
            "user": "snippet.authorDisplayName",
        },
        "youtube",
        markup="html",
    ),
    Shape(
        "YouTube API video",
        ("snippet.title snippet.publishedAt",),
        {
            "id": "id.videoId snippet.resourceId.videoId id",
            "time": "contentDetails.videoPublishedAt snippet.publishedAt",
            "text": "snippet.title",
            "user": "snippet.videoOwnerChannelTitle snippet.channelTitle",
        },
        "youtube",
    ),
    Shape(
        "YouTube Data Tools videos",
        ("videoTitle publishedAt channelTitle",),
        {"id": "videoId", "time": "publishedAt", "text": "videoTitle", "user": "channelTitle"},
        "youtube",
    ),
    Shape(
        "YouTube Data Tools comments", ("text isReplyTo authorName",), {"user": "authorName"}, "youtube", markup="html"
    ),
    Shape("minet YouTube videos", ("video_id title channel_title",), {"user": "channel_title"}, "youtube"),
    Shape("Apify YouTube", ("title channelName viewCount date",), {"text": "title", "user": "channelName"}, "youtube"),
    # TikTok
    Shape("TikTok Research API", ("video_description create_time",), {"text": "video_description"}, "tiktok"),
    Shape(
        "TikTok web (Zeeschuimer)",
        ("desc createTime",),
        {"id": "id aweme_id", "text": "desc", "user": "author.uniqueId author.nickname author"},
        "tiktok",
    ),
    Shape("TikTok comment (Zeeschuimer)", ("cid aweme_id text",), {"id": "cid"}, "tiktok"),
    Shape("Apify TikTok", ("text createTimeISO",), {"id": "id cid", "user": "authorMeta.name uniqueId"}, "tiktok"),
    # Meta
    Shape(
        "Instagram or Threads web (Zeeschuimer)",
        ("code taken_at", "shortcode taken_at_timestamp edge_media_to_caption"),
        {
            "id": "code shortcode",
            "text": "caption.text edge_media_to_caption.edges.node.text caption_text caption",
            "user": "user.username owner.username",
        },
    ),
    Shape(
        "Apify Instagram",
        ("shortCode ownerUsername caption",),
        {"text": "caption", "user": "ownerUsername"},
        "instagram",
    ),
    Shape(
        "Meta Content Library",
        ("creation_time post_owner",),
        {"time": "creation_time", "text": "text caption", "user": "post_owner.username post_owner.name post_owner.id"},
    ),
    Shape(
        "CrowdTangle table",
        ("post_created user_name", "created page_name message"),
        {
            "id": "url",
            "time": "post_created created",
            "text": "message description title link_text image_text",
            "user": "user_name page_name group_name account",
        },
    ),
    Shape(
        "CrowdTangle API",
        ("platform=Facebook|Instagram date type", "platformId date account"),
        {
            "time": "date",
            "text": "message title description text content",
            "user": "account.handle account.name",
        },
    ),
    Shape(
        "Facebook download",
        ("timestamp title data", "timestamp title attachments", "timestamp data.post"),
        {
            "text": "data.post data.comment.comment attachments.data.media.description",
            "user": "data.comment.author",
        },
        "facebook",
    ),
    # Tools that cover several platforms
    Shape("4CAT", ("thread_id body unix_timestamp",), {"time": "unix_timestamp", "title": "subject", "text": "body"}),
    Shape(
        "Bright Data",
        ("date_posted user_posted", "create_time profile_username description"),
        {
            "id": "post_id id",
            "time": "date_posted create_time",
            "title": "title",
            "text": "post_text content description",
            "user": "user_posted profile_username",
        },
    ),
    Shape(
        "Bright Data comments",
        ("comment_id comment_text date_created",),
        {"text": "comment_text", "user": "user_name commenter_user_name"},
    ),
    Shape(
        "Meltwater",
        ("hit_sentence",),
        {
            "id": "document_id tweet_id url",
            "text": "hit_sentence opening_text headline title",
            "user": "twitter_screen_name author_handle influencer author_name",
        },
    ),
)
# What the items of a feed have; XML holds nothing else that is read.
FEED = Shape(
    "RSS or Atom feed",
    paths={
        "id": "guid id link",
        "time": "pubDate published date updated",
        "title": "title",
        "text": "description summary content encoded",
        "user": "creator author.name author",
    },
    markup="html",
)
