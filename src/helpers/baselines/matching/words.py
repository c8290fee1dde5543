"""What the neural matchers share: texts as rows of word ids, with the words' vectors and letter trigrams."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from helpers.core.arrays import adjacency, places_in_group
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import BREAK, Coded
from helpers.text.vectors import unit_rows, word_vectors

LENGTH = 24  # words read of each text
DIMENSIONS = 64


class WordIds(nn.Module):
    """`ids` is texts x LENGTH, with 0 after a text's end. `clauses` numbers each word's run between punctuation."""

    ids: Tensor
    clauses: Tensor
    vectors: Tensor

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        tokens = tokenize([text.replace("\n", " . ") for text in texts])
        breaks = tokens.kinds[tokens.ids] == BREAK
        places = places_in_group(tokens.posts, -breaks.astype(int))
        kept = ~breaks & (places < LENGTH)
        codes, words = Coded.of(tokens.words.take(tokens.ids[kept]))
        self.vocabulary = ["", *words.tolist()]
        for name, values in {"ids": codes + 1, "clauses": np.cumsum(breaks)[kept]}.items():
            table = np.zeros((len(texts), LENGTH), np.int64)
            table[tokens.posts[kept], places[kept]] = values
            self.register_buffer(name, torch.from_numpy(table), persistent=False)
        vectors = unit_rows(word_vectors(self.vocabulary, dimensions=DIMENSIONS)) * DIMENSIONS**0.5
        vectors[0] = 0  # what stands after a text's end
        self.register_buffer("vectors", torch.from_numpy(vectors), persistent=False)

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        """The ids of the left texts, then of the right ones."""
        return self.ids[np.r_[left, right]]

    def embed(self, ids: Tensor) -> Tensor:
        """Texts x LENGTH x DIMENSIONS: fixed pretrained vectors, and zeros after the end."""
        return nn.functional.embedding(ids, self.vectors)


def letter_trigrams(words: Sequence[str]) -> csr_array:
    """Word hashing: words x trigrams, with "cat" as #ca, cat and at#.

    >>> letter_trigrams(["", "cat", "cats"]).toarray().astype(int).tolist()
    [[0, 0, 0, 0, 0], [1, 1, 1, 0, 0], [1, 1, 0, 1, 1]]
    """
    grams = [f"#{word}#"[start : start + 3] for word in words for start in range(len(word))]
    columns, distinct = pd.factorize(np.array(grams, object))
    return adjacency(
        np.repeat(np.arange(len(words)), [len(word) for word in words]), columns, (len(words), len(distinct))
    )


class SparseLinear(nn.Module):
    """A linear layer over chosen rows of a fixed sparse matrix."""

    def __init__(self, matrix: csr_array, width: int) -> None:
        super().__init__()
        self.matrix = matrix
        self.weight = nn.Parameter(torch.randn(matrix.shape[1], width) * (matrix.shape[0] / matrix.nnz) ** 0.5 / 2)

    def forward(self, rows: np.ndarray) -> Tensor:
        chosen = self.matrix[rows]
        columns, starts, counts = (
            torch.as_tensor(part, device=self.weight.device)
            for part in (chosen.indices, chosen.indptr[:-1], chosen.data)
        )
        return nn.functional.embedding_bag(columns, self.weight, starts, mode="sum", per_sample_weights=counts)


class TrigramConvolution(nn.Module):
    """tanh of a linear map of the letter trigrams of each word and its two neighbours; -1 after a text's end."""

    def __init__(self, words: WordIds, width: int) -> None:
        super().__init__()
        self.linear = SparseLinear(letter_trigrams(words.vocabulary), 3 * width)

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = nn.functional.pad(ids, (1, 1)).unique(return_inverse=True)
        before, at, after = self.linear(distinct.cpu().numpy()).chunk(3, dim=1)
        look_up = nn.functional.embedding
        total = look_up(places[:, :-2], before) + look_up(places[:, 1:-1], at) + look_up(places[:, 2:], after)
        return total.tanh().masked_fill(ids[..., None] == 0, -1)


class Cosine(nn.Module):
    """Log-odds from the cosine of two vectors, by a learned slope and threshold."""

    def __init__(self) -> None:
        super().__init__()
        self.slope, self.threshold = nn.Parameter(torch.tensor(8.0)), nn.Parameter(torch.tensor(0.4))

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        return self.slope * (torch.cosine_similarity(left, right) - self.threshold)


def perceptron(inputs: int, hidden: int = 64) -> nn.Module:
    """Pairs x inputs -> a log-odds for each pair."""
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1), nn.Flatten(0))
