"""The text of a post as its readers saw it."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable
from html.entities import html5

import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.cells import cell_text, join, matches, patch

# Exports escape twice, hence the repeated "amp;". The semicolon is required, or a link's "&copy=1" would change.
_ENTITY = re.compile(r"&(?:amp;|#38;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_BLOCKS = ("br", "p", "div", "li", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")  # each ends a line
_SHORT_LINK = re.compile(r"https://t\.co/\w+")
_RETWEET = r"^RT @(?P<user>\w+): "
_GARBLED = "[Â-ô][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]"  # the first two bytes of a UTF-8 character, shown as Western letters
_R_ESCAPE = r"<U\+(?:[0-9A-F]{4}|000[0-9A-F]{5})>|(?:<[89a-f][0-9a-f]>){2,}"
_PRINTED_BYTES = r"""^b('[ -~]*'|"[ -~]*")$"""
_BYTE_ESCAPE = re.compile(rb"""\\(?:x[0-9a-f]{2}|[nrt\\'"])""")
_PRINTED_PROFILE = r"""^(?:\{|\w+\().*?\b(?:username|screen_name|acct|handle)['"]?[:=] ?u?['"]([^'"]+)['"](?s:.*)"""


def without_markup(texts: pa.Array, markup: str) -> pa.Array:
    if markup == "backslash":
        return pc.replace_substring_regex(texts, r"(\\r)?\\n", "\n")
    return _without_html(texts) if markup == "html" else texts


def _without_html(texts: pa.Array) -> pa.Array:
    """What a browser would show. Texts without tags are left alone, as the same field may hold plain text."""
    from lxml import etree

    parser = etree.HTMLParser(collect_ids=False, huge_tree=True)

    def shown(text: str) -> str | None:
        body = etree.fromstring(f"<body>{text}", parser)
        etree.strip_elements(body, "script", "style", with_tail=False)
        for block in list(body.iter(_BLOCKS)):
            etree.SubElement(block, "end").text = "\n"
        return etree.tostring(body, method="text", encoding=str).strip() or None

    return patch(texts, b"<", r"</\w+>|<br|<img ", shown)


def with_originals(texts: pa.Array, originals: pa.Array, users: pa.Array) -> pa.Array:
    """Reposts as `RT @user: ` and the original's full text."""
    users = pc.coalesce(users, pc.struct_field(pc.extract_regex(texts, _RETWEET), "user"))
    # Where the export repeats the retweet's own text as the original, the prefix is there already.
    originals = pc.if_else(
        pc.equal(originals, texts).fill_null(False), pc.replace_substring_regex(originals, _RETWEET, ""), originals
    )
    return pc.coalesce(join("RT @", users, ": ", originals), texts, originals)


def completed(texts: pa.Array, long_texts: Iterable[str]) -> pa.Array:
    """Texts that end in an ellipsis, continued from the long texts that an X archive keeps apart."""
    wholes = sorted((_SHORT_LINK.sub("", text), text) for text in long_texts)  # one link has another address in each

    def complete(text: str) -> str:
        cut = _SHORT_LINK.sub("", text.rpartition("…")[0])
        addressees = re.match(r"(@\w+ )*", cut)[0]  # type: ignore[index]
        for before in ("", addressees):  # those of a reply are not part of the long text
            start = cut.removeprefix(before)
            words, whole = wholes[min(bisect_left(wholes, (start,)), len(wholes) - 1)]
            if start and words.startswith(start):
                return before + whole
        return text

    return patch(texts, "…".encode()[-1:], r"(?s).{100}…( https://t\.co/\w+)*$", complete)


def user_names(users: pa.Array) -> pa.Array:
    """Names, also where a whole profile was printed into the cell."""
    return patch(users, b"{(", _PRINTED_PROFILE, lambda user: re.sub(_PRINTED_PROFILE, r"\1", user))


def tidy(texts: pa.Array) -> pa.Array:
    """Escapes and HTML entities decoded, and every line break a line feed. Tidying twice changes nothing more."""
    if 2 * matches(texts[:1000], _PRINTED_BYTES).sum() > len(texts[:1000].drop_null()):
        texts = patch(texts, b"b", _PRINTED_BYTES, _unprinted)
    return patch(texts, b";<\r\0", rf"&#?\w+;|[\r\x00]|{_R_ESCAPE}", _tidy)


def _unprinted(text: str) -> str | None:
    """The text of what Python prints for bytes."""
    data = _BYTE_ESCAPE.sub(lambda sign: sign[0].decode("unicode_escape").encode("latin-1"), text[2:-1].encode())
    return data.decode(errors="replace").strip() or None


def _tidy(text: str) -> str | None:
    text = decode_entities(cell_text(re.sub(_R_ESCAPE, _r_character, text)) or "")
    return re.sub("\r\n?", "\n", text).replace("\0", " ").strip() or None


def _r_character(escape: re.Match[str]) -> str:
    digits = re.sub("[<>U+]", "", escape[0])
    return chr(int(digits, 16)) if "U" in escape[0] else bytes.fromhex(digits).decode(errors="replace")


def ungarbled(texts: pa.Array) -> pa.Array:
    """Texts whose UTF-8 bytes were taken for Western letters, as in Meta's downloads, restored."""

    def mend(text: str) -> str:
        import ftfy

        return ftfy.fix_encoding(text)

    return patch(texts, b"\xc3", _GARBLED, mend)


def decode_entities(text: str) -> str:
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}") if entity[1][0] == "#" else html5.get(entity[1], f"&{entity[1]}")
