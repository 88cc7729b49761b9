"""The whole `build` of the sample corpus, against gensim training one embedding of it."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from gensim.models import Word2Vec

from harness import Row, Setup, best_of, measure


def build_command(setup: Setup, out: Path, *inputs: Path) -> list[str | Path]:
    """The build that the README gives for real data, for 1990-2017."""
    genes = setup.data / "genes/hgnc_complete_set.txt.gz"
    diseases = setup.data / "diseases/mondo_2024.REBUILT.obo.gz"
    options = [f"--genes={genes}", f"--diseases={diseases}", f"--out={out}", "--years=1990-2017"]
    return [setup.binaries / "litmine", "build", *inputs, *options]


def run(setup: Setup) -> Iterator[Row]:
    project, literature = setup.scratch / "project", setup.data / "literature"
    shutil.rmtree(project, ignore_errors=True)
    ours, megabytes = measure(*build_command(setup, project, literature))

    text = setup.scratch / "all-years.txt"
    punctuation = str.maketrans(dict.fromkeys('.,;:()[]"/', " "))
    read: list[str | Path] = [setup.binaries / "litmine", "read", literature]
    with text.open("w") as out:
        for line in subprocess.run(read, check=True, stdout=subprocess.PIPE).stdout.splitlines():
            record = json.loads(line)
            words = f"{record['title']} {record['abstract']}".lower().translate(punctuation)
            print(*words.split(), file=out)
    threads = os.cpu_count()
    settings = {"vector_size": 300, "window": 5, "negative": 5, "sample": 1e-5, "min_count": 7}
    _, peer = best_of(1, lambda: Word2Vec(corpus_file=str(text), sg=1, workers=threads, **settings))
    yield Row(
        f"`build`, every stage and 29 embeddings, {threads} threads",
        "gensim, one embedding",
        ours,
        peer,
        f"{megabytes:.0f} MB",
    )
