"""Static word vectors from WordLlama, whose weights come inside its wheel: nothing is downloaded."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from helpers.core.arrays import compact, offsets
from helpers.core.parallel import row_blocks
from helpers.text.tokens import like

_OTHER_SCRIPT = r"[^\p{Latin}\P{L}]"  # a letter that is not Latin
_IDEOGRAPHS = r"^\p{Han}+$"
_HASHED_VALUE = 0.8  # in each dimension, which makes a hashed vector about as long as the model's
_LINE_BREAK = "<0x0A>"  # a piece that joins no other
_WORDS_IN_TEXT = 100


@cache
def _model() -> tuple[Tokenizer, np.ndarray]:
    # The two files are read directly: importing the package takes longer than a small job, and resets logging.
    spec = find_spec("wordllama")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    return tokenizer, load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]


def _pieces(tokenizer: Tokenizer, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The words' pieces as ragged rows. Many words make one text, as the tokenizer's cost is mostly for each text."""
    lines = [word.replace("\n", " ") + "\n" for word in words]
    texts = [" ".join(lines[rows]) for rows in row_blocks(len(lines), _WORDS_IN_TEXT)]
    encodings = tokenizer.encode_batch_fast(texts, add_special_tokens=False)
    pieces = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int32)
    ends = np.flatnonzero(pieces == tokenizer.token_to_id(_LINE_BREAK))
    return np.r_[0, ends - np.arange(len(ends))], np.delete(pieces, ends)


def word_vectors(words: Sequence[str], *, dimensions: int = 256) -> np.ndarray:
    """Words x dimensions, float32: the sum of each word's pieces. It is longer the more specific the word.

    The leading dimensions work on their own. The model is English: it spells other scripts letter by letter, which
    would make all their words alike. So such a word gets a vector by its hash, which is like no other word's.
    """
    tokenizer, table = _model()
    labels = np.asarray(words, object)
    foreign = like(pa.array(labels, pa.string()), _OTHER_SCRIPT)
    indptr, pieces = _pieces(tokenizer, labels[~foreign].tolist())
    used, columns = compact(pieces, len(table))
    vectors = np.empty((len(labels), dimensions), np.float32)
    vectors[~foreign] = _sums(indptr, columns, table[used, :dimensions].astype(np.float32))
    vectors[foreign] = _hashed_vectors(labels[foreign], dimensions)
    return vectors


def _hashed_vectors(words: np.ndarray, dimensions: int) -> np.ndarray:
    """Random signs, from 64 bits of a hash at a time. Each ideograph has a meaning, so it is hashed alone."""
    ideographic = like(pa.array(words, pa.string()), _IDEOGRAPHS)
    parts = [list(word) if split else [word] for word, split in zip(words, ideographic, strict=True)]
    columns, distinct = pd.factorize(np.array([*chain.from_iterable(parts)], object))
    hashes = [pd.util.hash_array(distinct, hash_key=f"{first:016}") for first in range(0, dimensions, 64)]
    bits = np.unpackbits(np.column_stack(hashes).astype("<u8").view(np.uint8), axis=1, count=dimensions)
    indptr = offsets(np.array([len(part) for part in parts], int))
    return _sums(indptr, columns, (2 * bits - np.float32(1)) * np.float32(_HASHED_VALUE))


def _sums(indptr: np.ndarray, columns: np.ndarray, table: np.ndarray) -> np.ndarray:
    """For each word, the sum of its parts' rows of a table. `columns` lists those rows, word after word."""
    return csr_array((np.ones(len(columns), np.float32), columns, indptr), (len(indptr) - 1, len(table))) @ table


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, in place; a row of zeros stays so."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return vectors
