"""How good embeddings are by the size of the text, at the default and the paper's settings.

Each size is several stretches of the sample corpus, with one token for each gene and disease.
The OMIM figure is the mean share of other genes that lie further from a disease than its own gene
does: an AUC, for which chance is 0.5. A disease that is too rare falls back to a parent.
"""

import argparse
import gzip
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness import Setup, measure
from similarity import SETS, load, rated_cosines, spearman, words

MIN_COUNT = 7
STRETCHES = {25_000: 40, 50_000: 40, 100_000: 24, 300_000: 10, 1_000_000: 4, 3_000_000: 2}
MONDO = "diseases/mondo_2024.REBUILT.obo.gz"


def documents(setup: Setup) -> Iterator[list[str]]:
    genes = setup.data / "genes" / "hgnc_complete_set.txt.gz"
    options: list[str | Path] = ["--genes", genes, "--diseases", setup.data / MONDO]
    tagged = setup.run(
        "litmine", "annotate", setup.data / "literature", "--dictionary-only", *options
    )
    for record in tagged.strip("\n").split("\n\n"):
        title, abstract, *mentions = record.split("\n")
        text = f"{title.split('|', 2)[2]} {abstract.split('|', 2)[2]}"
        tokens, done = [], 0
        for _, start, end, _, kind, concept in (line.split("\t")[:6] for line in mentions):
            tokens += [*words(text[done : int(start)]), f"{kind}:{concept}"]
            done = int(end)
        yield tokens + words(text[done:])


def omim_pairs(data: Path) -> list[tuple[str, str, list[str]]]:
    """Each pair's gene, its disease and that disease's parents, as tokens."""
    diseases, parents, term = {}, defaultdict(list), ""
    with gzip.open(data / MONDO, "rt", encoding="utf-8") as lines:
        for key, value in (line.split()[:2] for line in lines if ": " in line.strip()):
            if key == "id:":
                term = f"Disease:{value}"
            elif key == "is_a:":
                parents[term].append(f"Disease:{value}")
            elif key == "xref:" and value.startswith("OMIM:"):
                diseases[value.removeprefix("OMIM:")] = term
    rows = (row.split("\t") for row in (data / "truth/mim2gene_medgen").read_text().splitlines())
    return [
        (f"Gene:{gene}", diseases[mim], parents[diseases[mim]])
        for mim, gene, kind, _, _, comment in rows
        if kind == "phenotype" and gene != "-" and mim in diseases
        if not re.search("nondisease|susceptibility|question", comment)
    ]


def gene_ranks(
    vectors: Any, counts: dict[str, int], pairs: list[tuple[str, str, list[str]]]
) -> Iterator[float]:
    genes = [token for token in counts if re.fullmatch(r"Gene:\d+", token)]
    found = set()
    for gene, disease, parents in pairs:
        known = sorted((term for term in parents if term in counts), key=counts.__getitem__)
        if gene in counts and len(genes) > 1 and (disease in counts or known):
            found.add((gene, disease if disease in counts else known[0]))
    for gene, disease in found:
        distances = vectors.distances(disease, genes)
        yield float(np.sum(distances > distances[genes.index(gene)]) / (len(genes) - 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    data = parser.parse_args().data.resolve()
    folder = tempfile.TemporaryDirectory()
    setup = Setup(data, Path(folder.name), Path(__file__).resolve().parents[2] / "target/release")
    lines = [" ".join(tokens) for tokens in documents(setup)]
    ends = np.cumsum([line.count(" ") + 1 for line in lines])
    pairs = omim_pairs(data)
    text, out = setup.scratch / "text.txt", setup.scratch / "vectors.bin"

    print("| Tokens | Settings | Seconds | Bio-SimLex | UMNSRS | OMIM AUC | OMIM pairs |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for size, stretches in [*STRETCHES.items(), (int(ends[-1]), 1)]:
        for label, options in [("default", list[str]()), ("paper", ["--preset=paper"])]:
            seconds, ranks, rated = 0.0, list[float](), defaultdict(list)
            for start in np.linspace(0, ends[-1] - size, stretches):
                first, last = np.searchsorted(ends, [start, start + size])
                text.write_text("\n".join(lines[first : last + 1]), encoding="utf-8")
                every = Counter(token for line in lines[first : last + 1] for token in line.split())
                counts = {token: count for token, count in every.items() if count >= MIN_COUNT}
                flags = [f"--out={out}", "--deterministic", *options]
                seconds += measure(setup.binaries / "litmine", "embed", text, *flags)[0] / stretches
                vectors = load(out)
                ranks += gene_ranks(vectors, counts, pairs)
                for name in SETS:
                    if len(found := rated_cosines(data, name, vectors, counts)) >= 20:
                        rated[name].append(spearman(found))
            scores = [f"{np.mean(rated[name]):.2f}" if rated[name] else "-" for name in SETS]
            error = np.std(ranks) / len(ranks) ** 0.5
            print(
                f"| {size:,} | {label} | {seconds:.2g} | {' | '.join(scores)} "
                f"| {np.mean(ranks):.2f} ± {error:.2f} | {len(ranks)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
