"""Encoders turn posts into vectors. With one, the default method compares those in place of its word vectors."""

import hashlib
import sqlite3
from abc import ABC, abstractmethod
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.core.folders import cache_folder
from helpers.core.parallel import row_blocks
from helpers.core.progress import progress

_NO_CONTENT = r"^(?:RT @\S+ +)+|https?://\S+|@\w+"  # a retweet's prefix, links and handles
_BATCH = 256  # posts encoded, and then cached, at a time


class Encoder(ABC):
    """Subclass it and write `encode`, for `EventDetector(encoder=...)`."""

    slow = False  # if so, only a few posts of each group of near copies are encoded, and they stand for the rest

    @property
    def name(self) -> str:
        """What the report calls it."""
        return type(self).__name__

    @abstractmethod
    def encode(self, posts: pd.DataFrame) -> np.ndarray:
        """Posts x dimensions, for some rows of the posts table. Only the vectors' directions count."""


@dataclass(frozen=True)
class SentenceEncoder(Encoder):
    """A sentence-transformers model, by its name or folder. Its vectors are cached under a hash of each text."""

    model: str
    slow = True

    @property
    def name(self) -> str:
        return Path(self.model).name

    def encode(self, posts: pd.DataFrame) -> np.ndarray:
        texts = posts["text"].str.replace(_NO_CONTENT, "", regex=True).str.strip().tolist()
        identity = self._identity()
        keys = [hashlib.sha256(f"{identity}\n{text}".encode()).digest() for text in texts]
        cache_folder().mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(cache_folder() / "vectors-1.sqlite", timeout=60)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            known = dict(row for key in keys for row in db.execute("SELECT * FROM vectors WHERE key = ?", [key]))
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
            for batch in progress(self._batches(missing), "Encoding"):
                vectors = _sentence_model(self.model).encode([missing[key] for key in batch])
                new = {key: row.astype("<f2").tobytes() for key, row in zip(batch, vectors, strict=True)}
                with db:
                    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new.items())
                known |= new
        return np.frombuffer(b"".join(known[key] for key in keys), "<f2").reshape(len(keys), -1)

    def _batches(self, texts: dict[bytes, str]) -> list[list[bytes]]:
        """The keys in batches of one number of tokens. Padding costs time, and changes the rounding."""
        by_length = defaultdict(list)
        for key, text in texts.items():
            by_length[_sentence_model(self.model).preprocess([text])["input_ids"].numel()].append(key)
        return [keys[block] for keys in by_length.values() for block in row_blocks(len(keys), _BATCH)]

    def _identity(self) -> str:
        """The model's name. One in a folder may be trained again, so the times of its files count too."""
        return repr([self.model, sorted(file.stat().st_mtime_ns for file in Path(self.model).rglob("*"))])


@cache
def _sentence_model(name: str) -> Any:
    """The model, in 16 bits on a processor that computes in them: the vectors are kept in no more."""
    try:
        model = extra("sentence_transformers", "transformers").SentenceTransformer(name)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name}: is neither a .npy file nor a sentence-transformers model: {cause}") from error
    native = model.device.type == "cpu" and extra("torch", "transformers").cpu.get_capabilities().get("avx512_bf16")
    return model.bfloat16() if native else model


@dataclass(frozen=True, eq=False)
class GivenVectors(Encoder):
    """Vectors that the user made, found by the posts' ids."""

    ids: pd.Index
    vectors: np.ndarray

    @classmethod
    def for_rows(cls, given: np.ndarray | str | Path, ids: pd.Series, positions: np.ndarray) -> "GivenVectors":
        """From an array or a .npy file with a vector for each row of the input, and each row's post (or -1)."""
        source = str(given) if isinstance(given, str | Path) else "the encoder's array"
        try:
            vectors = np.load(given, allow_pickle=False) if isinstance(given, str | Path) else np.asarray(given)
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"{source}: is no array of numbers as numpy.save writes it: {error}") from error
        if (
            not isinstance(vectors, np.ndarray)
            or vectors.dtype.kind not in "iuf"
            or vectors.ndim != 2
            or not vectors.size
        ):
            raise InputError(f"{source}: must be a table of numbers, with a row for each post")
        if len(vectors) != len(positions):
            raise InputError(f"{source}: has {len(vectors):,} vectors, and the input has {len(positions):,} rows")
        posts, rows = np.unique(positions, return_index=True)
        posts, rows = posts[posts >= 0], rows[posts >= 0]
        if len(bad := rows[~np.isfinite(vectors[rows]).all(axis=1)]):
            raise InputError(f"{source}, row {bad.min() + 1:,}: holds a value that is not a finite number")
        return cls(pd.Index(ids.iloc[posts]), vectors[rows])

    @property
    def name(self) -> str:
        return "the user's own vectors"

    def encode(self, posts: pd.DataFrame) -> np.ndarray:
        return self.vectors[self.ids.get_indexer(posts["id"])]
