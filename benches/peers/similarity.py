"""Word tokens and word-similarity scores, for the jobs that measure embeddings."""

import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors
from scipy.stats import spearmanr

SETS = ("Bio-SimLex", "UMNSRS-sim")
WORD = re.compile(r"\w+(?:-\w+)*")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def load(path: Path) -> Any:
    return KeyedVectors.load_word2vec_format(str(path), binary=True)


def rated_cosines(
    data: Path, name: str, vectors: Any, known: Container[str]
) -> list[tuple[float, float]]:
    """The rating and the cosine of each pair of a set whose words are both in `known`."""
    lines = (data / "annotated" / "word-similarity" / f"{name}.txt").read_text().splitlines()
    return [
        (float(rating), vectors.similarity(a, b))
        for a, b, rating in (line.split("\t") for line in lines)
        if a in known and b in known
    ]


def spearman(pairs: list[tuple[float, float]]) -> float:
    return float(spearmanr(pairs).statistic)
