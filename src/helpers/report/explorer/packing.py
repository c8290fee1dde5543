"""The page's data as compressed text, which `web/unpack.js` reads."""

import base64
import zlib
from typing import Any

import numpy as np
import orjson

from helpers.core.parallel import map_blocks, row_blocks

_BLOCK = 1 << 20  # bytes that are compressed as one, on a thread of their own
_LEVEL = 4  # higher levels take much longer to save a few percent


def pack(data: dict[str, Any]) -> str:
    """Lines of base64, each a zlib stream. Together they hold a line of JSON, and then its integer arrays as bytes.

    An array stands in the JSON as `{"$integers": [start, length, width, least]}`. Its values less the least one are
    stored lowest bytes first, then their second bytes and so on, which compresses far better than digits do.
    """
    planes = bytearray()

    def integers(values: np.ndarray) -> dict[str, list[int]]:
        least = int(values.min()) if len(values) else 0
        above = (values.astype(np.int64) - least).astype("<u8")
        start, width = len(planes), (int(above.max(initial=0)).bit_length() + 7) // 8
        planes.extend(above.view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes())
        return {"$integers": [start, len(values), width, least]}

    content = memoryview(b"\n".join([orjson.dumps(data, default=integers), planes]))
    return "\n".join(map_blocks(_compressed, content, row_blocks(len(content), _BLOCK), "Report", cluster=False))


def _compressed(content: memoryview, block: slice) -> str:
    return base64.b64encode(zlib.compress(content[block], _LEVEL)).decode()
