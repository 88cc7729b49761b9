"""word2vec against gensim at the first paper's settings. It takes about seven minutes.

Run as a program, this file is gensim's side: `job_word2vec.py TEXT THREADS EPOCHS SKIP_GRAM OUT`.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from harness import Row, Setup, measure
from similarity import SETS, load, rated_cosines, spearman, words

TOKENS = 11_000_000
MANY_WORDS = 1_000_000
EPOCHS = 5


def train_gensim(text: str, threads: int, epochs: int, skip_gram: int, out: Path) -> None:
    model = Word2Vec(
        sg=skip_gram, vector_size=300, window=5, negative=5, sample=1e-5, min_count=7, alpha=0.025
    )
    model.workers = threads
    model.build_vocab(corpus_file=text)
    start = time.perf_counter()
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=epochs)
    out.with_suffix(".seconds").write_text(str(time.perf_counter() - start))
    model.wv.save_word2vec_format(str(out), binary=True)


def gensim(
    text: Path, threads: int, epochs: int, out: Path, skip_gram: bool = True
) -> tuple[float, float, float]:
    """The seconds of training, the seconds of the whole process, and its peak memory in MB."""
    unset = [f"--unset={name}" for name in os.environ if name.startswith("OPENBLAS_")]
    numbers = map(str, [threads, epochs, int(skip_gram)])
    whole, memory = measure("env", *unset, sys.executable, __file__, text, *numbers, out)
    return float(out.with_suffix(".seconds").read_text()), whole, memory


def embed(setup: Setup, text: Path, threads: int, epochs: int, out: Path) -> tuple[float, float]:
    options = ["--preset=paper", f"--threads={threads}", f"--epochs={epochs}"]
    return measure(setup.binaries / "litmine", "embed", text, "--out", out, *options)


def write_abstracts(setup: Setup, path: Path) -> None:
    """The first abstracts, as lower-cased words."""
    count = 0
    with path.open("w", encoding="utf-8") as out:
        for line in setup.run("litmine", "read", setup.data / "literature").split("\n")[:-1]:
            record = json.loads(line)
            tokens = words(f"{record['title']} {record['abstract']}")
            print(*tokens, file=out)
            count += len(tokens)
            if count >= TOKENS:
                break


def write_many_words(path: Path) -> None:
    """Each word seven times, and three times as many more by Zipf's law, in random order."""
    rng = np.random.default_rng(1)
    zipf = (MANY_WORDS ** rng.random(3 * MANY_WORDS)).astype(np.int64) - 1
    tokens = rng.permutation(np.concatenate([np.arange(MANY_WORDS).repeat(7), zipf]))
    np.savetxt(path, tokens.reshape(-1, 200), fmt="w%d")


def quality(setup: Setup, ours: Path, theirs: Path) -> str:
    models = [load(ours), load(theirs)]
    notes = []
    for name in SETS:
        a, b = (spearman(rated_cosines(setup.data, name, model, model)) for model in models)
        notes.append(f"{name} {a:.3f} against {b:.3f}")
    return "; ".join(notes)


def check_files(setup: Setup, source: Path) -> None:
    """Fail unless each side reads exactly what the other wrote, in each format."""
    trained = KeyedVectors.load_word2vec_format(str(source), binary=True, limit=2000)
    vectors = KeyedVectors(trained.vector_size)
    vectors.add_vectors(["β\u00a0cell", *trained.index_to_key[1:]], trained.vectors)
    theirs, ours = setup.scratch / "from-gensim", setup.scratch / "to-gensim"
    for form in ["binary", "text"]:
        vectors.save_word2vec_format(str(theirs), binary=form == "binary")
        setup.run("word2vec", "copy", theirs, form, ours)
        np.testing.assert_array_equal(np.load(f"{ours}.npy"), vectors.vectors)
        for suffix in ["bin", "txt"]:
            back = KeyedVectors.load_word2vec_format(f"{ours}.{suffix}", binary=suffix == "bin")
            np.testing.assert_array_equal(back.index_to_key, vectors.index_to_key)
            np.testing.assert_array_equal(back.vectors, vectors.vectors)


def run(setup: Setup) -> Iterator[Row]:
    text, many = setup.scratch / "abstracts.txt", setup.scratch / "many-words.txt"
    ours, theirs = setup.scratch / "ours.bin", setup.scratch / "gensim.bin"
    write_abstracts(setup, text)
    write_many_words(many)

    def row(job: str, peer: float, path: Path, threads: int, epochs: int, variant: str) -> Row:
        run = setup.report("word2vec", "train", path, str(threads), str(epochs), variant)
        note = f"{run['kept'] / run['seconds'] / 1e6:.2f}M kept tokens/s"
        if variant == "best":
            share = run["multiply_adds"] / run["seconds"] / threads / run["peak"]
            note += f"; {share:.0%} of the peak of {2 * run['peak'] / 1e9:.0f} GFLOP/s a core"
        return Row(job, "gensim", run["seconds"], peer, note)

    for threads, label in [(1, "one thread"), (2, "two threads")]:
        training, whole, _ = gensim(text, threads, EPOCHS, theirs)
        yield row(f"Skip-gram, {label}", training, text, threads, EPOCHS, "best")
        yield row(f"Skip-gram, {label}, AVX2 forced", training, text, threads, EPOCHS, "avx2")
        seconds, _ = embed(setup, text, threads, EPOCHS, ours)
        yield Row(f"Whole `embed`, {label}", "gensim", seconds, whole, quality(setup, ours, theirs))
    check_files(setup, theirs)

    training, _, _ = gensim(text, 1, 2, theirs, skip_gram=False)
    yield row("CBOW, one thread, two epochs", training, text, 1, 2, "cbow")

    training, whole, their_memory = gensim(many, 2, 1, theirs)
    yield row("Skip-gram, 1M words, two threads, one epoch", training, many, 2, 1, "best")
    seconds, memory = embed(setup, many, 2, 1, ours)
    over = memory / (2 * MANY_WORDS * 300 * 4 / 2**20) - 1
    note = f"{memory:,.0f} MB, the two matrices plus {over:.0%}; gensim {their_memory:,.0f} MB"
    yield Row("Whole `embed`, 1M words, two threads, one epoch", "gensim", seconds, whole, note)
    ours.unlink()
    theirs.unlink()


if __name__ == "__main__":
    train_gensim(
        sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), Path(sys.argv[5])
    )
