"""Global Scores against numpy, Local Scores against numpy and scipy, AUC against scikit-learn."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

from harness import Row, Setup, best_of

DISEASES, GENES, WIDTH = 4000, 13839, 300
WINDOW = 5
TOKENS = 10_000_000

Ids: TypeAlias = NDArray[np.uint32]
Triples = tuple[Ids, Ids, NDArray[np.int64]]


def global_scores(setup: Setup, folder: Path) -> Row:
    vectors = np.random.default_rng(1).standard_normal((DISEASES + GENES, WIDTH), np.float32)
    vectors.tofile(folder / "vectors.f32")

    def peer() -> NDArray[np.float32]:
        units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        by_place = np.log10(GENES / np.arange(GENES, 0, -1)).astype(np.float32)
        scores = np.empty((DISEASES, GENES), np.float32)
        for start in range(0, DISEASES, 250):
            order = np.argsort(units[start : start + 250] @ units[DISEASES:].T, axis=1)
            np.put_along_axis(scores[start : start + 250], order, by_place, axis=1)
        return scores

    ours = setup.report("metrics", "global", folder, str(DISEASES), str(WIDTH))
    scores, seconds = best_of(2, peer)
    places = [GENES * 10.0 ** -np.asarray(row) for row in (scores[-1], ours["last_row"])]
    apart = round(float(np.abs(places[0] - places[1]).max()))
    if apart > 2:
        raise RuntimeError(f"ranks differ by {apart}, which is more than rounding explains")
    job = f"GS of {DISEASES:,} x {GENES:,} pairs, one direction"
    note = f"ranks differ by at most {apart}"
    return Row(job, "numpy product and argsort", ours["seconds"], seconds, note)


def write_tokens(setup: Setup, folder: Path) -> None:
    """Number the lower-cased words of the first abstracts in order of appearance."""
    ids: dict[str, int] = {}
    tokens: list[int] = []
    offsets = [0]
    for line in setup.run("litmine", "read", setup.data / "literature").rstrip("\n").split("\n"):
        record = json.loads(line)
        words = re.findall(r"\w+", f"{record['title']} {record['abstract']}".lower())
        tokens.extend(ids.setdefault(word, len(ids)) for word in words)
        offsets.append(len(tokens))
        if len(tokens) >= TOKENS:
            break
    np.array(tokens, np.uint32).tofile(folder / "tokens.u32")
    np.array(offsets, np.uint64).tofile(folder / "offsets.u64")


def adjacent(tokens: Ids, offsets: NDArray[np.int64]) -> Iterator[tuple[Ids, Ids]]:
    """The lower and higher id of each pair of different tokens at each distance."""
    texts = np.repeat(np.arange(len(offsets) - 1, dtype=np.uint32), np.diff(offsets))
    for gap in range(1, WINDOW + 1):
        left, right = tokens[:-gap], tokens[gap:]
        keep = (texts[:-gap] == texts[gap:]) & (left != right)
        yield np.minimum(left, right)[keep], np.maximum(left, right)[keep]


def count_by_sorting(tokens: Ids, offsets: NDArray[np.int64]) -> Triples:
    packed = [a.astype(np.uint64) << np.uint64(32) | b for a, b in adjacent(tokens, offsets)]
    keys = np.concatenate(packed)
    keys.sort()
    starts = np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1])))
    halves = keys[starts].view(np.uint32)
    return halves[1::2], halves[::2], np.diff(starts, append=len(keys))


def count_by_matrix(tokens: Ids, offsets: NDArray[np.int64]) -> Triples:
    size = int(tokens.max()) + 1
    sides = zip(*adjacent(tokens, offsets), strict=True)
    a, b = (np.concatenate(ids).view(np.int32) for ids in sides)
    # Going through columns first leaves each row sorted, so no comparison sort is needed.
    columns = sparse.coo_array((np.ones(len(a), np.int32), (a, b)), shape=(size, size))
    columns.has_canonical_format = True
    rows = columns.tocsc().tocsr()
    rows.sum_duplicates()
    counts = rows.tocoo()
    return counts.row, counts.col, counts.data


def local_scores(setup: Setup, folder: Path) -> Iterator[Row]:
    if not (folder / "offsets.u64").exists():
        write_tokens(setup, folder)
    tokens = np.fromfile(folder / "tokens.u32", np.uint32)
    offsets = np.fromfile(folder / "offsets.u64", np.int64)

    def peer(name: str) -> NDArray[np.float64]:
        a, b, together = counters[name](tokens, offsets)
        logs = np.log10(np.bincount(tokens))
        pmi = np.log10(together) + np.log10(len(tokens)) - logs[a] - logs[b]
        scores: NDArray[np.float64] = np.log1p(together) / (1 + np.exp(1.5 - pmi))
        return scores

    counters = {"scipy sparse matrix": count_by_matrix, "numpy sort": count_by_sorting}
    ours = setup.report("metrics", "local", folder)
    for name in counters:
        scores, seconds = best_of(2, partial(peer, name))
        if len(scores) != ours["pairs"] or not np.isclose(scores.sum(), ours["sum"], rtol=1e-9):
            raise RuntimeError(f"{name} has {len(scores)} pairs summing to {scores.sum()}: {ours}")
        job = f"Window counts and LS of all words in {len(tokens) / 1e6:.0f}M tokens"
        yield Row(job, name, ours["seconds"], seconds, f"the same {len(scores):,} pairs and sum")


def auc(setup: Setup, folder: Path) -> Row:
    random = np.random.default_rng(2)
    labels = random.random(2_000_000) < 0.1
    scores = random.poisson(0.3 + labels).astype(np.float64)
    scores.tofile(folder / "scores.f64")
    labels.tofile(folder / "labels.u8")
    ours = setup.report("metrics", "auc", folder)
    area, seconds = best_of(3, lambda: roc_auc_score(labels, scores))
    apart = max(abs(area - ours["auc"]), abs(average_precision_score(labels, scores) - ours["ap"]))
    if apart > 1e-12:
        raise RuntimeError(f"AUC or average precision differs by {apart}")
    job = f"AUC of 2M scores with {len(np.unique(scores))} distinct values"
    note = f"AUC and average precision agree to {max(apart, 1e-15):.0e}"
    return Row(job, "scikit-learn", ours["seconds"], seconds, note)


def run(setup: Setup) -> Iterator[Row]:
    folder = setup.scratch / "metrics"
    folder.mkdir(exist_ok=True)
    yield global_scores(setup, folder)
    yield from local_scores(setup, folder)
    yield auc(setup, folder)
