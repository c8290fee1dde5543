"""Static word vectors from WordLlama, whose weights come inside its wheel: nothing is downloaded."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from helpers.core.arrays import compact, offsets

_MOST_KNOWN = 100_000
_known: dict[str, list[int]] = {}


@cache
def _model() -> tuple[Tokenizer, np.ndarray]:
    # The two files are read directly: importing the package takes longer than a small job, and resets logging.
    spec = find_spec("wordllama")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    return tokenizer, load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]


def _pieces(tokenizer: Tokenizer, words: Sequence[str]) -> list[list[int]]:
    """A stream asks for much the same words in every slice, so their pieces are remembered."""
    pieces = {word: _known.get(word, []) for word in words}
    new = [word for word, ids in pieces.items() if not ids]
    encodings = tokenizer.encode_batch_fast(new, add_special_tokens=False)
    pieces.update(zip(new, (encoding.ids for encoding in encodings), strict=True))
    _known.update(pieces)
    if len(_known) > _MOST_KNOWN:
        _known.clear()
    return [pieces[word] for word in words]


def word_vectors(words: Sequence[str], *, dimensions: int = 256) -> np.ndarray:
    """Words x dimensions, float32: the sum of each word's pieces. The leading dimensions work on their own."""
    tokenizer, table = _model()
    pieces = _pieces(tokenizer, words)
    used, columns = compact(np.fromiter(chain.from_iterable(pieces), np.int32), len(table))
    counts = (np.ones(len(columns), np.float32), columns, offsets(np.array([len(ids) for ids in pieces], int)))
    return csr_array(counts, shape=(len(pieces), len(used))) @ table[used, :dimensions].astype(np.float32)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, in place; a row of zeros stays so."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return vectors
