import json

import pandas as pd
import pytest


@pytest.fixture
def clean():
    """A posts table of invented posts with awkward texts."""
    texts = [
        "Bridge closed, café evacuated",
        'She said "run" twice',
        "Fire near the harbour; smoke\nvisible",
        "NA",
        "null",
        "=1+1 is the score",
        "https://example.org/a?b=1&copy=2",
        "@ann it’s flooding",
    ]
    return pd.DataFrame(
        {
            "id": [str(1231600000000000001 + 977 * i) for i in range(8)],
            "time": pd.date_range("2020-02-10 09:20:01", periods=8, freq="25h", tz="UTC", unit="us"),
            "text": texts,
        }
    )


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a list of JSON records to a file, and return its path."""

    def write(content, name=None):
        path = tmp_path / (name or ("posts.jsonl" if isinstance(content, list) else "posts.csv"))
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
